# Makes `pytest --nbval lessons` replay the recordings, whatever model is configured.
pytest_plugins = ["toolcourse.pytest_plugin"]
