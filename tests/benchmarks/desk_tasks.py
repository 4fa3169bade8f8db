"""The 30 held-out desk tasks, through stock `create_agent` and through `handle_message`."""

from functools import partial
from pathlib import Path

from toolcourse import connect
from toolcourse.desk import attempt, handle_message, load_tasks
from toolcourse.desk.comparison import report, stock_agent
from toolcourse.graph import chat_model

RECORDINGS = Path(__file__).parent / "recordings" / "desk"
MAX_TOKENS = 120  # A reply; the policy asks for one or two sentences.


def main():
    client, model = connect(RECORDINGS, mode="record", quiet=True)
    llm = chat_model(RECORDINGS, mode="record", quiet=True, max_tokens=MAX_TOKENS)
    agents = {
        "`create_agent`": partial(stock_agent, llm),
        "`handle_message`": partial(handle_message, client, model, max_tokens=MAX_TOKENS),
    }
    tasks = load_tasks("held_out")
    results = {name: [attempt(agent, task) for task in tasks] for name, agent in agents.items()}
    print(f"The {len(tasks)} held-out desk tasks, on {model}.\n")
    print("\n".join(report(results)))


if __name__ == "__main__":
    main()
