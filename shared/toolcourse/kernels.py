"""Makes Jupyter run notebooks on the Python that has the course installed."""

from typing import Any

from jupyter_client.kernelspec import KernelSpecManager


class OwnKernel(KernelSpecManager):
    """Searches no folders, so that a stale "python3" kernel elsewhere cannot take its place."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options | {"kernel_dirs": []})
