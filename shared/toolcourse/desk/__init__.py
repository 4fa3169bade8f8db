"""A shop's support desk: tasks to measure an agent on, and a judge."""

from toolcourse.desk.judge import Verdict, attempt
from toolcourse.desk.tasks import Task, load_tasks
from toolcourse.desk.tools import POLICY, desk_tools

__all__ = ["POLICY", "Task", "Verdict", "attempt", "desk_tools", "load_tasks"]
