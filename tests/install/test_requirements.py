import subprocess

from uv import find_uv_bin

from toolcourse.paths import bundled_course

EXPORT = ["export", "--frozen", "--no-hashes", "--no-annotate"]


def pins(text):
    return [line for line in text.splitlines() if not line.startswith("#")]


def test_requirements_txt_is_in_step_with_the_lock():
    root = bundled_course()
    written = pins((root / "requirements.txt").read_text(encoding="utf-8"))
    command = [find_uv_bin(), *EXPORT]
    exported = subprocess.run(command, cwd=root, capture_output=True, text=True, check=True).stdout
    assert written == pins(exported), f"Run: uv {' '.join(EXPORT)} -o requirements.txt"
    assert "-e ." in written, "Conda and pip users need the course itself too."
