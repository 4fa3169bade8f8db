import json
from functools import partial

from tests.exercises.registry import right, wrong
from toolcourse.world import get_forecast, get_weather


def message_with(write):
    return lambda call, result: {"role": "tool", "tool_call_id": call.id, "content": write(result)}


compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
right("02.1")(message_with(lambda x: x if type(x) is str else compact(x)))
wrong("02.1", "str() writes Python")(message_with(str))
wrong("02.1", "should stay as it is")(message_with(json.dumps))
wrong("02.1", "ensure_ascii")(message_with(lambda x: x if type(x) is str else json.dumps(x)))


def weather_answer(client, model, text, tools, history):
    create = partial(client.chat.completions.create, model=model, tools=tools)
    question = {"role": "user", "content": text}
    reply = create(messages=[question]).choices[0].message
    (call,) = reply.tool_calls
    result = message_with(str)(call, get_weather(json.loads(call.function.arguments)["city"]))
    return create(messages=history(question, reply, result)).choices[0].message.content


right("02.2")(partial(weather_answer, history=lambda *all_three: all_three))
wrong("02.2", "would refuse")(partial(weather_answer, history=lambda q, call, r: [q, r]))
wrong("02.2", "remembers nothing")(partial(weather_answer, history=lambda q, call, r: [call, r]))

PARAMETERS = {
    "type": "object",
    "properties": {"date": {"type": "string"}, "city": {"type": "string"}},
    "required": ["date", "city"],
}
FORECAST = {"name": "get_forecast", "description": "A forecast.", "parameters": PARAMETERS}


@right("02.3")
def chat(
    client, model, questions, caught=ValueError, forget=False, keep_answers=True, about=FORECAST
):
    tools = [{"type": "function", "function": about}]
    create = partial(client.chat.completions.create, model=model, tools=tools)
    messages, answers = [{"role": "system", "content": "Be brief."}], []
    for text in questions:
        messages = ([] if forget else messages) + [{"role": "user", "content": text}]
        while (reply := create(messages=messages).choices[0].message).tool_calls:
            messages.append(reply)
            for call in reply.tool_calls:
                try:
                    result = get_forecast(**json.loads(call.function.arguments))
                except caught as error:
                    result = error
                messages.append(message_with(str)(call, result))
        messages += [reply] * keep_answers
        answers.append(reply.content)
    return answers


wrong("02.3", "Send the error as a result")(partial(chat, caught=KeyError))
wrong("02.3", "only memory")(partial(chat, forget=True))
wrong("02.3", "earlier answers")(partial(chat, keep_answers=False))


DATED = PARAMETERS | {"properties": {"date": {"type": "date"}, "city": {"type": "string"}}}
wrong("02.3", "date has 'date'")(partial(chat, about=FORECAST | {"parameters": DATED}))


@right("02.3")
def offers_the_tool_only_with_a_question(client, model, questions):
    create = partial(client.chat.completions.create, model=model)
    tools, messages, answers = [{"type": "function", "function": FORECAST}], [], []
    for text in questions:
        messages.append({"role": "user", "content": text})
        messages.append(create(messages=messages, tools=tools).choices[0].message)
        for call in messages[-1].tool_calls or []:
            try:
                result = get_forecast(**json.loads(call.function.arguments))
            except ValueError as error:
                result = {"error": str(error)}
            messages.append(message_with(json.dumps)(call, result))
            messages.append(create(messages=messages).choices[0].message)
        answers.append(messages[-1].content)
    return answers
