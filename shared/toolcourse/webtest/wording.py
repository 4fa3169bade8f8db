"""What a rule's own words say, in English or Chinese: a second reading to check the model's by.

A case runs only if both readings agree. These patterns add no case of their own: they veto one,
keep a rule from passing, or say what to ask the model about again.
"""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


def _all(*patterns: str) -> re.Pattern[str]:
    return re.compile("^" + "".join(f"(?=.*(?:{p}))" for p in patterns), re.IGNORECASE)


PASSWORD = (
    r"(?:pass ?(?:word|code|phrase)s?|\bpwd?\b|\bpin\b|\bsecret\b|access (?:code|key)|密码|口令)"
)
USER = r"(?:user ?names?|user ids?|e-?mails?(?: address)?|login names?|用户名|[账帐]号|邮箱)"
SOMEONE = rf"{USER}|user|name|account|\bid\b|one\b|body\b|people|person|stranger|用户|[账帐]户"
FIELDS = r"field|both|either|box|credential|字段|都"
WRONG = r"(?:wrong|incorrect|invalid|\bbad\b|mistyped|false|错误的?|不正确的?|输错)"
EMPTY = r"(?:empty|blank|missing|omit\w*|为空|留空|(?<!清)空的?(?!格)|[不未没](?:填|输入))"
NEEDED = rf"{EMPTY}|required|mandatory|without|\bno\b|nothing|fill|leav|left|skip|必填|必须|没有"
CASE = r"\bcase\b|upper|lower|capital|\bcaps\b|casing|大小写|大写|小写"
SIGN_OUT = r"\b(?:sign|log)(?:s|g?ing)?[ -]?(?:out|off)\b|退出|注销|登出"
RELOAD = r"reload|refresh|\bf5\b|刷新"
BEHIND_A_PASSWORD = rf"\b(?:until|unless|without|before|behind)\b(?: \w+){{0,3}} {PASSWORD}"
PLACE = r"page|area|dashboard|site|panel|content|/\w|页|后台|中心"
SEVERAL = r"\d|two|three|four|five|six|seven|eight|nine|\bten\b|third|fifth|[两三四五六七八九十]"
FAILURE = rf"{WRONG}|fail|unsuccessful|refus|reject|error|失败"
LOCKED = (
    r"\block|blocked \w*(?:user|account|customer)|suspend|\bbann?(?:ed)?\b|disabl|deactiv|inactive"
    r"|frozen|barred|锁|禁用|停用|冻结|封"
)
BARRED = _any(LOCKED, "blocked$")
LACKS = re.compile(r"(?:\b(?:not?|non|without)\b|非|不是|未)(.{1,20})", re.IGNORECASE)
MESSAGE = _any(
    r"(?<!server )(?<!500 )(?<!no )(?<!without an )error|message|\btold\b|\btells?\b|warn|explain",
    r"\bsays?\b|notice|alert|complain|feedback|提示|报错|错误(?:信息|消息)",
)
REFUSAL = _any(
    MESSAGE.pattern,
    r"\b(?:not|no|never|nobody|neither|cannot|only|away|out|back|needs?|keeps?|leaves|fails?)\b",
    r"n['’]t|refus|reject|den[yi]|declin|block|prevent|stop|barred|bounce|unable|impossible",
    r"nowhere|required|mandatory|must be (?:fill|enter|given|provid)|\bstay|remain|useless",
    r"off.limits|forbid|unsuccessful|inaccessible|unavailable|closed|shut|kick",
    r"不|无法|禁止|拒|失败|必填|必须|阻止|只有|停留|拦|挡",
)
TOLERANT = _any(
    r"insensitive|(?:not|n['’]t) (?:be )?(?:case.?sensitive|matter)|(?<!not )(?<!not be )ignor",
    r"no (?:matter|difference)|regardless|(?<!not )(?:trimm?|stripp?)(?:ed|s)\b",
    r"(?:not|n['’]t) care|(?:any|either) (?:letter )?case|(?:still|also) (?:work|get|accept)",
    r"不区分|不敏感|不影响|忽略|[也都仍]应?该?[能可]|去[掉除]",
)
STRICT = _any(REFUSAL.pattern, r"sensitive|matters|exact|counts|significant|区分|敏感")

# A case is kept only if its rule has words like these...
SUPPORT = {
    "right_password": _any(
        r"(?:\bin\b|\binto\b|login|log ?on|sign.?in)(?! (?:page|form|button|screen))|access|admit",
        r"work|accept|succe|authenticat|dashboard|reach|\bopens\b|unlock|inside|\b(?:take|land|lead)",
        r"登|进",
    ),
    "barred_account": _any(REFUSAL.pattern, '["“「]'),
    "press_enter": _any(r"\benter\b|\breturn\b|回车"),
    "wrong_password": _any(
        rf"{WRONG}|failed|failure|unsuccessful|(?:when|if) (?:\w+ |sign-in ){{1,3}}fails|失败",
        r"mistyp|typo|fat.finger|made.up (?:one|pass)|guess|mismatch|错|不对",
        rf"(?:only|只有).*(?:{PASSWORD}|credentials|details)",
        rf"(?:any|every) other {PASSWORD}|(?:not|n['’]t) (?:the )?(?:match|right|correct)",
    ),
    "unknown_user": _all(
        SOMEONE,
        rf"{WRONG}|unknown|exist|regist|made.up|recogni|(?:no|without an) (?:such|account|record)"
        r"|(?:not|n['’]t) (?:have an account|known|found|in the)|stranger|invent|fake"
        r"|bogus|fictit|random|never (?:heard|seen|signed up|created)|不存在|[未没]注册|未知|没有",
    ),
    "empty_username": _all(NEEDED, rf"{USER}|name|{FIELDS}"),
    "empty_password": _all(NEEDED, rf"{PASSWORD}|{FIELDS}"),
    "empty_form": _all(NEEDED, rf"form|thing|submi|\band\b|表单|和|{FIELDS}"),
    "password_case": _all(PASSWORD, CASE),
    "username_case": _all(rf"{USER}|name", CASE),
    "username_spaces": _all(rf"{USER}|name", r"space|blanks|trim|padd|空格"),
    "partial_password": _all(
        PASSWORD, r"part|prefix|first|begin|short|truncat|extra|whole|full|last|部分|前|完整|多"
    ),
    "swapped_password": _all(PASSWORD, r"other|else|different|\bown\b|别人|其他|他人|另一"),
    "sql_injection": _any(r"sql|inject|\bor\b.{1,5}=|注入"),
    "html_injection": _any(r"html|xss|script|markup|\btags?\b|escap|脚本|转义"),
    "private_page": _all(
        rf"{PLACE}|access|open|view|\bsee\b|shown|visible|visit|reach|redirect|访问|跳转",
        r"(?:without|not|n['’]t|never|unless|requir|need|only|before|must|have to).*"
        r"(?:sign|log|auth|session|password)|anonym|visitor|guest|stranger|unauth|protect|private"
        r"|(?:signed|logged)[ -]out|[未不没]有?登|需要?先?登|必须先?登|匿名|游客|登录.*才",
    ),
    "sign_out": _any(SIGN_OUT, r"\b(?:sign|logg)ed(?: \w+)? (?:out|off)\b"),
    "reload": _any(RELOAD),
    "lock_out": _all(SEVERAL, rf"{LOCKED}|block|even|right|correct", rf"{FAILURE}|attempt|tries"),
    "same_error": _all(
        rf"{MESSAGE.pattern}|respon|answer|failure|wording|exist|enumerat|存在",
        r"same|identical|reveal|disclos|leak|\baway|enumerat|distinguish|apart|generic|differ"
        r"|whether|which|alike|相同|一样|一致|泄露|透露|暴露|是否|区分",
    ),
    "password_masked": _all(
        rf"^(?!.*{BEHIND_A_PASSWORD}).*{PASSWORD}",
        r"mask|hid|dots|bullets|asterisk|stars|obscur|conceal|plain|clear|visible|readable|screen"
        r"|shown|displayed|type=|掩码|隐藏|明文|圆点|星号|遮|密文",
    ),
    "password_in_url": _all(rf"{PASSWORD}|credential", r"url|address|query|网址|地址|链接"),
    "password_cleared": _all(
        PASSWORD, r"clear|emptied|wipe|not .*(?:kep|fill)|(?:empty|blank) (?:again|after)|清[空除]"
    ),
    "username_kept": _all(rf"{USER}|name", r"ke[ep]|stay|remain|still|preserv|retain|保留"),
    "greeting": _all(r"name|who\b|名", r"greet|show|display|\bsees?\b|appear|welcom|显示|欢迎"),
    "session_cookie": _all(r"cookie", r"http.?only|script|脚本"),
}


def _near(quality: str, field: str) -> re.Pattern[str]:
    """Such as "empty password", "empty username or password" and "the password is left empty"."""
    either, or_ = rf"(?:{USER}|{PASSWORD})", r" ?(?:or|或者?) ?"
    link = r"(?: (?:field|box|is|are|left|be|not|must|cannot))* ?(?:不能)?"
    return _any(
        rf"{quality} ?(?:{either}{or_})?{field}", rf"{field}(?:{or_}{either})?{link}{quality}"
    )


# ...and a rule with words like these passes only if one of the tests beside them was run.
AFTER_A_FAILURE = "lock_out same_error password_cleared username_kept password_case"
REQUIRED = r"\b(?:is|are) (?:both )?(?:required|mandatory)|必填"
BOTH_BY_CASE = _any(rf"{USER} ?(?:and|和) ?{PASSWORD}.*(?:case|大小写)")
DEMANDS = [
    (_near(WRONG, PASSWORD), f"wrong_password swapped_password {AFTER_A_FAILURE}"),
    (_near(WRONG, USER), "unknown_user same_error username_case"),
    (
        _any(
            r"(?:reveal\w*|tell\b.*) (?:whether|which|if)|reveal\w* that|same (?:error|message)",
            "identical|indistinguish|enumerat",
        ),
        "same_error",
    ),
    (
        _any(
            r"unknown|non-?existent|unregistered|no record|(?:not|n['’]t) exist|不存在|[未没]注册"
        ),
        "unknown_user same_error",
    ),
    (_near(EMPTY, PASSWORD), "empty_password empty_form password_cleared"),
    (_near(EMPTY, USER), "empty_username empty_form"),
    (_all(r"either|\beach\b|\bor\b|或", EMPTY, rf"{USER}|field"), "empty_username"),
    (_all(r"either|\beach\b|\bor\b|或", EMPTY, rf"{PASSWORD}|field"), "empty_password"),
    (_all(REQUIRED, rf"{USER}|fields"), "empty_username"),
    (_all(REQUIRED, rf"{PASSWORD}|fields"), "empty_password private_page"),
    (_any(r"sensitive|(?:letter|upper|lower).?case|capital|大小写"), "password_case username_case"),
    (BOTH_BY_CASE, "username_case"),
    (BOTH_BY_CASE, "password_case"),
    (_any(LOCKED), "lock_out barred_account"),
    (_any(r"spaces\b|whitespace|空格"), "username_spaces"),
    (_any(r"(?:part|start|beginning|half) of the pass|truncated"), "partial_password"),
    (_any(r"\b(?:has|have|after|once)\b.*(?:sign|logg)ed (?:out|off)"), "sign_out"),
    (_any(r"\bsql|\bor\b.{1,5}=|注入"), "sql_injection html_injection"),
    (_any(r"\bhtml\b|xss"), "html_injection"),
    (
        _all(
            PLACE,
            r"anonym|unauthenticated|(?:without|before|not|n['’]t) (?:being |first )?(?:sign|logg)"
            r"(?:ed|ing) in|only (?:signed|logged).in|requires? (?:a )?(?:log|sign|auth)|未登录",
        ),
        "private_page sign_out wrong_password unknown_user empty_password",
    ),
    (_any(SIGN_OUT), "sign_out"),
    (_any(RELOAD), "reload sign_out"),
    (_any(r"(?:press|hit)\w* (?:the )?(?:enter|return)|enter key|回车"), "press_enter"),
    (_any(r"\bmask|asterisk|\bdots\b|obscur|掩码"), "password_masked"),
    (_all(PASSWORD, r"\burls?\b|address bar|网址|地址栏"), "password_in_url"),
    (_any(r"\bclear(?:ed|s)\b|emptied|wipe[ds]|erase[ds]|清[空除]"), "password_cleared sign_out"),
    (
        _any(rf"{USER} (?:field |box )?(?:stays|remains|is (?:still|kept|preserved|retained))"),
        "username_kept",
    ),
    (
        _any(r"greet|\bby name|\b(?:see|show|display)s? (?:my|their|his|her) (?:user)?name"),
        "greeting",
    ),
    (_any(r"\bnot with .*(?:made.up|other|random)|fat.finger|typo"), "wrong_password unknown_user"),
    (_any(r"cookie"), "session_cookie"),
    (_any(rf"(?:{SEVERAL})\W?(?:\w+ ){{0,3}}(?:times|attempts|tries|次)|in a row"), "lock_out"),
]

# Subjects that no test covers. They end a rule's chances, however the model read it.
OUT_OF_REACH = _any(
    r"\b(?:milli)?seconds\b|\b(?:one|1) second\b|\b(?:minute|hour|day|week|month)s?\b|\d ?ms\b",
    r"time.?out|times out|inactivity|\bexpires\b|remember me|captcha|two.factor|\b[2m]fa\b",
    r"\b(?:text|phone|call|e-?mail)s? (?:them|him|her|the)\b|text message|gets? a (?:text|call)",
    r"\bsms\b|notif|e-?mailed|(?:send|sent|receive|get)s? an? e-?mail|e-?mail is sent|audit",
    r"\bthe logs?\b(?!.?(?:in|out|on))|\bis logged\b(?! (?:in|out))|log file|recorded|reported",
    r"database|hash|encrypt|https|\btls\b|csrf|samesite|secure flag|status code|\b[345]\d\d\b",
    r"colou?r|\b(?:red|green|blue|bold|font|focus\w*|mobile|logo|tab)\b|screen.?reader|toggle",
    r"eye icon|show.password|forgot|reset|sign.?up|registration|\bsso\b|oauth|back button",
    r"(?:go\w*|press\w*) back\b(?! to)|at least|at most|(?:long|short)er than|characters long",
    r"(?:other|another|second) (?:device|browser)|button (?:is|stays|remains|should|must)",
    r"original\w* (?:request|ask|want)|\b(?:old|previous|new) password",
    r"秒|分钟|小时|[\d七]天|超时|记住|验证码|短信|邮件|通知|日志|数据库|加密|哈希|颜色|红色",
    r"忘记|重置|找回|至少|长度|后退",
)
SAYS_WHAT = _any(
    r"\b(?:says?|saying|told|tells? (?:the )?\w+|stating|explain\w*) (?:that|which|it|they|their)\b"
)

# Nearly any rule could be mistaken for "signing in works", so that one must say nothing else.
_PLAIN_WORDS = """
an? the any all every each who whose that which with using uses? by on in into to of at as and or
if when once after then is are be been has have can may must should shall will able it its his her
their they them he she you your we i my me s own both only just always still people person staff
(?:some|any|every)(?:one|body) (?:user|customer|member|account|admin|administrator|visitor)s?
(?:employee|client|owner|shopper|superuser)s? valid right correct(?:ly)? good proper real known
knows? knowing existing registered active normal(?:ly)? ordinary regular genuine legitimate
matching authori[sz]ed shared standing credentials? details combination pair pin secret
pass(?:word|code|phrase)s? (?:user)?names? id e-?mail address (?:sign|log)(?:s|g?ed|g?ing)? logins?
signin logon authenticat\\w+ (?:typ|giv|provid|tak|arriv)(?:e[sdn]?|ing) suppl\\w+ go(?:es)? sent
(?:enter|submit|press|click|hit|work|accept|allow|succeed|land|reach|access)(?:s|es|t?ed|t?ing)?
(?:open|unlock|redirect|admit|grant|get|let|lead|see|end|bring|send|show|start)(?:s|t?ed|t?ing)?
up through inside success\\w* key return button field box form page screen area site app system
application server shop portal panel dashboard home(?:page)? index main profile private protected
session welcome(?=.page|.screen) shown displayed appears? code number creds pwd? happy path
verify check ensure confirm given expect(?:s|ed)? test case result needs? got am was were it'?s
straight directly right.away immediately then so that authenticated accurate expected provided
"""
PLAIN_SIGN_IN = _any(
    # Whatever the site is called.
    r"\b(?:unlocks?|opens?|in ?to) the \w+(?=\W*$| with| using)",
    r"\bthe (?:\w+ ){1,2}(?:server|site|app|application|portal|dashboard)\b",
    rf"\b(?:{'|'.join(_PLAIN_WORDS.split())})\b",
    "正确|有效|正常|普通|合法|已?注册|用户名?|顾客|客户|会员|管理员|员工|[账帐][号户]|邮箱",
    "密码|口令|凭[据证]|使用|输入|填写|提交|点击|按钮|按下?|回车键?|表单|可以|能够|应[该当]?",
    "必须|允许|成功|登[录入陆]|进入|跳转|系统|网站|后台|[首主]页|页面?|个人中心|只有",
    "[的和与及后时就能可用到会并在框中即都才]",
)
# Each clause of a rule must be about a test that ran, or say no more than "and they are refused".
BETWEEN_CLAUSES = _any(r"\b(?:and|but|plus|also|as well as)\b|[;；]|\. |并且?|而且|同时|且|[，。]")
_OUTCOME_WORDS = """
again instead there this holds applies even though although does do ca new created kept same other
another (?:return|reopen|view|visit|load|crash|end|display|start)(?:e?s|ed)? unauthenticated data
content information characters? letters? case plain text anything nothing anymore longer from
"""
PLAIN_REFUSAL = _any(
    rf"[a-z]*(?:{REFUSAL.pattern})[a-z]*|\b(?:{'|'.join(_OUTCOME_WORDS.split())})\b",
    "[绝止会仍被留停在需先要再能也]|访问|返回|创建|话|即使|没错|应当|下|重定向|看到|明文|显示|内容|信息",
)
QUOTED = _any(r'"(.+?)"', "“(.+?)”", "「(.+?)」", "`(.+?)`", r"(?<![a-z])['‘](.+?)['’](?![a-z])")
SHOWN = _any(MESSAGE.pattern, r"show|display|\bsees?\b|appear|reads|greet|text|heading|显示|看到")
NOT_SHOWN = _any(r"(?:\bnot|never|n['’]t|不[能应得会]?) ?(?:\w+ )?(?:say|show|display|显示|提示)")
PATH = re.compile(r"(?<![A-Za-z0-9/<:])/[A-Za-z][A-Za-z0-9_/-]*(?:\.[a-z]+)?")
SIGN_IN_PATH = _any(r"(?:log|sign)[_-]?(?:in|on|out)\b")
NUMBERS = "two 两,three third 三,four 四,five fifth 五,six 六,seven 七,eight 八,nine 九,ten 十"


def quotations(rule: str) -> list[str]:
    return ["".join(groups) for groups in QUOTED.findall(rule)]


def numbers(rule: str) -> set[int]:
    words = set(re.findall(r"[a-z]+|[一-鿿](?=次)", rule.lower()))
    spelled = {n for n, names in enumerate(NUMBERS.split(","), 2) if words & set(names.split())}
    return spelled | set(map(int, re.findall(r"(?<![a-zA-Z\d])\d+", rule)))


def stems(text: str) -> set[str]:
    """Enough of each telling word to match "teachers" with "a teacher"."""
    words = re.findall(r"[a-z]{4,}", text.lower()) + re.findall(r"(?=([一-鿿]{2}))", text)
    dull = r"user|accou|passw|sign|logi|with|that|this|cann|valid|righ|corr|用户|[账帐]|登录|密码"
    return {word.removesuffix("s")[:5] for word in words if not re.match(dull, word)}
