# conda env create -f environment.yml
# conda activate toolcourse
# toolcourse start
name: toolcourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.16
  - pip
  # The CPU build. For an NVIDIA card, write `ollama=*=cuda*`.
  - ollama=*=cpu*
  - pip:
      # The locked libraries, and the course itself from this folder.
      - -r requirements.txt
