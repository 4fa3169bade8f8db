"""What a rule's own words say, in English or Chinese: a second reading to hold the model's against.

These patterns never choose a test. They only veto a case, or keep a rule from passing.
"""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


def _both(*patterns: str) -> re.Pattern[str]:
    return re.compile("^" + "".join(f"(?=.*(?:{p}))" for p in patterns), re.IGNORECASE)


PASSWORD = r"(?:pass ?(?:word|code|phrase)s?|\bpin\b|密码|口令)"
USER = r"(?:user ?names?|user ids?|e-?mails?(?: address)?|login names?|用户名|[账帐]号|邮箱)"
SOMEONE = rf"{USER}|user|name|account|\bid\b|one\b|body\b|people|person|stranger|用户|[账帐]户"
WRONG = r"(?:wrong|incorrect|invalid|\bbad\b|mistyped|false|错误的?|不正确的?|输错)"
EMPTY = r"(?:empty|blank|missing|omit\w*|为空|留空|空的?(?!格)|不填|未填|不输入|未输入)"
NEEDED = rf"{EMPTY}|required|mandatory|without|\bno\b|nothing|fill|leav|left|skip|必填|必须|没有"
CASE = r"\bcase\b|upper|lower|capital|\bcaps\b|casing|大小写|大写|小写"
SIGN_OUT = r"\b(?:sign|log)\w*(?: \w+)?[ -]?(?:out|off)\b|退出|注销|登出"
STRANGER = (
    r"without|\bnot\b|n't|never|unless|anonym|visitor|guest|stranger|unauth|requir|need|only"
    r"|first|before|protect|private|must|(?:signed|logged)[ -]out|未|不|需要|必须|匿名|游客|才"
)
SEVERAL = r"\d|two|three|four|five|six|seven|eight|nine|\bten\b|third|fifth|[两三四五六七八九十]"
FAILURE = rf"{WRONG}|fail|unsuccessful|refus|reject|error|失败"
BARRED = _any(
    r"(?<!un)lock|suspend|\bbann?(?:ed)?\b|disabl|deactiv|inactive|frozen|barred|锁|禁用|停用|冻结|封"
)
NEGATION = _any(r"\b(?:not|no|never|nobody|neither|cannot)\b|n['’]t|不|无法|禁止")
MESSAGE = _any(
    r"(?<!server )(?<!500 )(?<!no )(?<!without an )error|message|\btold\b|\btells?\b|warn|explain"
    r"|\bsays?\b|notice|alert|complain|feedback|提示|报错|错误(?:信息|消息)"
)
REFUSAL = _any(
    NEGATION.pattern,
    MESSAGE.pattern,
    r"refus|reject|den[yi]|declin|block|\bfails?\b|prevent|stop|\baway\b|\bout\b|\bbarred|bounce"
    r"|unable|impossible|nowhere|required|mandatory|must be (?:fill|enter|given|provid)|\bneeds?\b"
    r"|\bonly\b|\bstay|remain|\bkeeps?\b|\bback\b|\bleaves\b|useless|拒|失败|必填|必须|阻止|只有|停留",
)
TOLERANT = _any(
    r"insensitive|(?:not|n['’]t) (?:be )?(?:case.?sensitive|matter)|(?<!not )(?<!not be )ignor"
    r"|no (?:matter|difference)|regardless|(?<!not )(?:trimm?|stripp?)(?:ed|s)\b|不区分|不敏感|不影响|忽略"
)
STRICT = _any(REFUSAL.pattern, r"sensitive|matters|exact|counts|significant|区分|敏感")

# A case is kept only if its rule has words like these...
SUPPORT = {
    "right_password": _any(
        r"(?:\bin\b|\binto\b|login|log ?on|sign.?in)(?! (?:page|form|button|screen))|access|admit",
        r"work|accept|succe|authenticat|dashboard|reach|\bopens\b|unlock|\b(?:take|land|lead)|登|进",
    ),
    "barred_account": _any(REFUSAL.pattern, '["“「]'),
    "press_enter": _any(r"\benter\b|\breturn\b|回车"),
    "wrong_password": _any(
        FAILURE, r"mistyp|typo|guess|\bonly\b|match|other|right|correct|错|不对|只有"
    ),
    "unknown_user": _both(
        SOMEONE,
        rf"{WRONG}|unknown|exist|regist|made.up|unrecogni|no (?:such|account)|n['’]t|\bnot\b|never"
        r"|without an account|stranger|invent|不存在|未注册|未知|没有",
    ),
    "empty_username": _both(NEEDED, rf"{USER}|name|field|both|either|box|credential|字段|都"),
    "empty_password": _both(NEEDED, rf"{PASSWORD}|field|both|either|box|credential|字段|都"),
    "empty_form": _both(NEEDED, r"form|field|both|thing|submi|box|credential|\band\b|表单|都|和"),
    "password_case": _both(PASSWORD, CASE),
    "username_case": _both(SOMEONE, CASE),
    "username_spaces": _both(rf"{USER}|name", r"space|blanks|trim|padd|空格"),
    "partial_password": _both(
        PASSWORD,
        r"part|prefix|first|beginning|short|truncat|extra|whole|full|last|exact|部分|前|完整|多",
    ),
    "swapped_password": _both(PASSWORD, r"other|else|different|\bown\b|['’]s|别人|其他|他人|另一"),
    "sql_injection": _any(r"sql|inject|\bor\b.{1,5}=|注入"),
    "html_injection": _any(r"html|xss|script|markup|\btags?\b|escap|脚本|转义"),
    "private_page": _both(
        STRANGER,
        r"page|area|dashboard|access|open|view|\bsee\b|visit|reach|redirect|sent|/\w|页|访问|后台|跳转",
    ),
    "sign_out": _any(SIGN_OUT),
    "reload": _any(r"reload|refresh|刷新"),
    "lock_out": _both(
        SEVERAL, rf"{BARRED.pattern}|even|right|correct", rf"{FAILURE}|attempt|tries"
    ),
    "same_error": _any(
        r"same|identical|reveal|disclos|leak|give\w* away|enumerat|distinguish|apart|generic|differ"
        r"|whether|which|alike|相同|一样|一致|泄露|透露|暴露|是否|区分"
    ),
    "password_masked": _both(
        PASSWORD,
        r"mask|hid|dots|bullets|asterisk|stars|obscur|conceal|plain|clear|visible|readable|screen"
        r"|shown|type=|掩码|隐藏|明文|圆点|星号|遮|密文",
    ),
    "password_in_url": _both(
        rf"{PASSWORD}|credential", r"url|address|query|\bget\b|网址|地址|链接"
    ),
    "password_cleared": _both(
        PASSWORD, r"clear|empti|empty|blank|wipe|not .*(?:ke[ep]|fill)|清空|清除"
    ),
    "username_kept": _both(rf"{USER}|name", r"ke[ep]|stay|remain|still|preserv|retain|保留"),
    "greeting": _both(r"name|who\b|名", r"greet|show|display|\bsees?\b|appear|welcom|显示|欢迎"),
    "session_cookie": _both(r"cookie", r"http.?only|script|脚本"),
}


def _near(first: str, second: str) -> str:
    """Such as "empty password", "empty username or password", and "the password is left empty"."""
    other = rf"(?:(?:{USER}|{PASSWORD}) ?(?:or|或者?) ?)?"
    link = rf"(?: ?(?:or|或者?) ?(?:{USER}|{PASSWORD}))?(?: (?:field|box|is|are|left|be|not|must|cannot))*"
    return rf"{first} ?{other}{second}|{second}{link} ?(?:不能)?{first}"


# ...and a rule with words like these passes only if one of the tests beside them was run.
AFTER_A_FAILURE = "lock_out same_error password_cleared username_kept password_case"
DEMANDS = [
    (_any(_near(WRONG, PASSWORD)), f"wrong_password swapped_password {AFTER_A_FAILURE}"),
    (
        _any(_near(WRONG, USER), r"unknown|non-?existent|unregistered|不存在|未注册"),
        "unknown_user same_error username_case",
    ),
    (_any(_near(EMPTY, PASSWORD)), "empty_password empty_form password_cleared"),
    (_any(_near(EMPTY, USER)), "empty_username empty_form"),
    (_both(r"\beither\b|neither|\beach\b|\bor\b|或", EMPTY, USER), "empty_username"),
    (_both(r"required|mandatory|必填", rf"{USER}|both|fields"), "empty_username"),
    (_both(r"required|mandatory|必填", rf"{PASSWORD}|both|fields"), "empty_password private_page"),
    (
        _any(r"case.?(?:in)?sensitive|(?:letter|upper|lower).?case|大小写"),
        "password_case username_case",
    ),
    (_any(rf"{USER} and {PASSWORD} are .*case|{USER}和{PASSWORD}.*大小写"), "username_case"),
    (_any(rf"{USER} and {PASSWORD} are .*case|{USER}和{PASSWORD}.*大小写"), "password_case"),
    (_any(r"spaces\b|whitespace|空格"), "username_spaces"),
    (_any(r"\bsql|注入"), "sql_injection html_injection"),
    (_any(r"\bhtml\b|xss"), "html_injection"),
    (_any(r"\b(?:sign|log)(?:s|g?ing)?[ -]?(?:out|off)\b|退出|注销|登出"), "sign_out"),
    (_any(r"reload|refresh|刷新"), "reload sign_out"),
    (_any(r"(?:press|hit)\w* (?:the )?.?(?:enter|return)|enter key|回车"), "press_enter"),
    (_any(r"reveal\w* (?:wh|if|that)|same (?:error|message)|enumerat"), "same_error"),
    (_any(r"\bmask|asterisk|\bdots\b|掩码"), "password_masked"),
    (_both(PASSWORD, r"\burls?\b|address bar|网址|地址栏"), "password_in_url"),
    (_any(r"\bclear(?:ed|s)\b|emptied|清空"), "password_cleared sign_out"),
    (_any(r"cookie"), "session_cookie"),
    (
        _any(rf"(?:{SEVERAL})\W?(?:\w+ ){{0,3}}(?:times|attempts|tries|failures)|次|in a row"),
        "lock_out",
    ),
]
BEYOND_A_BROWSER = _any(
    r"\b(?:milli)?seconds\b|\b(?:a|one|1) second\b(?! \w+ )|\b(?:minute|hour|day|week|month)s?\b|\d ?ms\b",
    r"time.?out|times out|inactivity|\bexpires\b|remember me|captcha|two.factor|\b[2m]fa\b|\botp\b",
    r"\bsms\b|notif|e-?mailed|(?:send|sent|receive|get)s? an? e-?mail|e-?mail is sent|audit|\blogs\b(?! (?:\w+ ){0,2}(?:in|out|on|off))",
    r"\bis logged\b(?! (?:in|out))|log file|recorded|database|hash|encrypt|https|\btls\b|csrf|samesite|secure flag",
    r"colou?r|\b(?:red|green|blue|bold|font|focus\w*|mobile|logo)\b|screen.?reader|\btab\b|toggle|eye icon",
    r"show.password|forgot|reset|sign.?up|registration|\bsso\b|oauth|back button|(?:go\w*|press\w*) back\b(?! to)",
    r"at least|at most|(?:long|short)er than|characters long|(?:other|another|second) (?:device|browser)",
    r"button (?:is|stays|remains|should|must)|status code|\b[345]\d\d\b|original\w* (?:request|ask|want)",
    r"(?:chang\w+|old|previous|new) (?:\w+ )?password|(?:another|other) \w+['’]s? (?!pass)",
    r"秒|分钟|小时|[\d七]天|超时|记住|验证码|短信|邮件|通知|日志|数据库|加密|哈希|颜色|红色|忘记|重置|找回|至少|长度|后退",
)
SAYS_WHAT = _any(
    r"\b(?:says?|saying|told|tells? (?:the )?\w+|stating|explain\w*|message) (?:that|which|it|they|their|the)\b"
)

# Nearly any rule could be mistaken for "signing in works", so that one must say nothing else.
PLAIN_SIGN_IN = _any(
    r"""\b(?:an?|the|any|all|every|each|who|whose|that|which|with|using|uses?|by|on|in|into|to|of
    |at|as|and|or|if|when|once|after|then|is|are|be|been|ha(?:s|ve)|can|may|must|should|shall|will
    |able|it|its|his|her|their|they|them|he|she|you|your|we|i|my|me|s|own|both|only|just|always|still
    |(?:some|any|every)(?:one|body)|people|person|(?:user|customer|member|account|admin|visitor
    |administrator|employee|client|owner|shopper|superuser)s?|staff|valid|right|correct(?:ly)?|good
    |proper|real|known|knows?|knowing|existing|registered|active|normal(?:ly)?|ordinary|regular
    |genuine|legitimate|matching|authori[sz]ed|shared|standing|credentials?|details|combination|pair
    |pass(?:word|code|phrase)s?|pin|secret|(?:user)?names?|id|e-?mail|address|(?:sign|log)(?:s|g?ed
    |g?ing)?|logins?|signin|logon|authenticat\w+|(?:enter|submit|press|click|hit|work|accept|allow
    |succeed|land|reach|access|open|unlock|redirect|admit|grant|get|let|lead|see|end|bring|send
    |show|start)(?:s|es|t?ed|t?ing)?|(?:typ|giv|provid|tak|arriv)(?:e[sdn]?|ing)|suppl\w+|go(?:es)?
    |sent|up|through|inside|success\w*|key|return|button|field|box|form|page|screen|area|site|app
    |application|system|server|shop|portal|panel|dashboard|home(?:page)?|index|main|profile|private
    |protected|session|welcome(?= page| screen))\b""".replace("\n    ", ""),
    "正确|有效|正常|普通|合法|已?注册|用户名?|顾客|客户|会员|管理员|员工|[账帐][号户]|邮箱|密码|口令|凭[据证]",
    "使用|输入|填写|提交|点击|按下?|回车键?|按钮|表单|可以|能够|应[该当]?|必须|允许|成功|登[录入陆]|进入|跳转",
    "系统|网站|后台|[首主]页|页面?|个人中心|只有|[的和与及后时就能可用到会并在框中即都才]",
)
QUOTED = re.compile(r"\"(.+?)\"|“(.+?)”|「(.+?)」|‘(.+?)’|`(.+?)`|(?<![a-zA-Z])'(.+?)'(?![a-zA-Z])")
SHOWN = _any(
    MESSAGE.pattern, r"show|display|\bsees?\b|appear|\breads\b|greet|text|heading|显示|看到"
)
PATH = re.compile(r"(?<![A-Za-z0-9/<:])/[A-Za-z][A-Za-z0-9_/-]*(?:\.[a-z]+)?")
SIGN_IN_PATH = _any(r"(?:log|sign)[_-]?(?:in|on|out)\b")
NUMBERS = "two second 两 二,three third 三,four fourth 四,five fifth 五,six 六,seven 七,eight 八,nine 九,ten 十"


def quotations(rule: str) -> list[str]:
    return ["".join(groups) for groups in QUOTED.findall(rule)]


def numbers(rule: str) -> set[int]:
    words = set(re.findall(r"[a-z]+|[一-鿿](?=次)", rule.lower()))
    spelled = {n for n, names in enumerate(NUMBERS.split(","), 2) if words & set(names.split())}
    return spelled | set(map(int, re.findall(r"(?<![a-zA-Z\d])\d+", rule)))


def stems(text: str) -> set[str]:
    """Enough of each telling word to match "teachers" with "a teacher"."""
    words = re.findall(r"[a-z]{4,}", text.lower()) + re.findall(r"(?=([一-鿿]{2}))", text)
    dull = r"(?:user|accou|passw|sign|login|with|that|this|cann|valid|right|corre|用户|[账帐]|登录|密码)"
    return {word.removesuffix("s")[:5] for word in words if not re.match(dull, word)}
