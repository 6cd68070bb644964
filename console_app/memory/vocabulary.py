"""The words by which an instruction compares, names a day or refers back, in each language that is known."""

import re
from dataclasses import dataclass
from typing import Literal

Meaning = Literal["data", "day", "clock", "reference", "no_value", "one_off"]


@dataclass(frozen=True)
class Language:
    """Each field is a regular expression."""

    #: What tells it from other languages, and the inside of a class of its letters beyond a to z.
    marks: str
    letters: str
    #: Compares, negates or sets a condition.
    data: str
    day: str
    clock: str
    #: May take its meaning from an earlier instruction, or from the screen.
    reference: str
    #: With one of these, words that stand where a value stood describe it, or go on to another request.
    no_value: str
    #: A hint is for this run alone.
    one_off: str


def _any(words: str) -> str:
    """Whole words. An underscore stands for a space."""
    return rf"\b(?:{'|'.join(words.split()).replace('_', ' ')})\b"


_ENGLISH = Language(
    marks=_any(
        "the and my your this that it with from to for off out up then what which who how please not don't "
        "accept add answer archive ask book browse buy call cancel change check choose clear click close "
        "compose confirm connect copy create decline delete disable download edit enable enter fill find "
        "finish follow forward get give go install invite join jot launch leave like list log look make "
        "mark move mute navigate open order pay pick play press put read record remind remove rename reopen "
        "reply reset save schedule scroll search see select send set share show sign sort start stop submit "
        "swipe switch take tap tell toggle try turn type uninstall update upload use view visit watch write"
    ),
    letters="",
    data=_any(
        "if unless when whenever whether until otherwise else all every each any both only except most least "
        "more less fewer than first second third last next previous top bottom recent unread cheap cheaper "
        "expensive newer older best worst sure ensure provid(?:ed|ing) assuming depending according(?:ly)? "
        "(?!(?:inte)?rest|request|guest|chest|forest|suggest|contest|digest|harvest)[a-z]{2,}est "
        "exists? already missing needed necessary match(?:es)? same as case once should under over below "
        "above enough without no not isn't doesn't there"
    ),
    day=_any(
        "today tonight tomorrow yesterday (?:mon|tues|wednes|thurs|fri|satur|sun)day days? weeks? weekend "
        "months? years?"
    ),
    clock=r"\b(?:from now|current time|ago|in (?:\d+|an?|one|two|half an) ?(?:min|hour|h\b|sec))",
    reference=_any(
        "it its that this these those them him her there again same too instead other another undo one"
    ),
    no_value=_any(
        "a an the my your his our their me us and or but then not no never without with on off in at to for "
        r"from of by as under over about near like via using please now later twice quickly \w*thing \w*one "
        r"\w*body times before after during while since into out up down so slowly fast online nearby here "
        r"what\w* which\w* who\w* some random \w+['’](?:s|t)"
    ),
    one_off=_any("once this_time for_now today my_mind actually exception"),
)
#: Simplified and Traditional.
_CHINESE = Language(
    marks="[\u3400-\u9fff]",
    letters="\u3400-\u9fff",
    data="如果|假如|要是|若|否[则則]|除非|除了|直到|是否|全部|所有|每|最|第|上一|下一|未|只|的[话話]|就|才"
    "|[没沒不]|[无無](?![线線])|[确確]保|已|[于於]|超[过過]|一[样樣]|相同|便宜|平[价價]|[贵貴]|[较較]|更(?![改新换換])",
    day="[今明昨前后後][天日晚早年]|[周週]|星期|[礼禮]拜|[个個本下上]月|天[前后後]|去年",
    clock="(?:分[钟鐘]|小[时時]|秒)[之以]?[前后後]|[当當目]前[时時][间間]",
    reference="[它他她那这這再也还還]|[刚剛][才刚剛]|[同一][样樣]|[改换換]成|撤[销銷]|[复復]原",
    no_value="[的地和与與及或并並且不别別没沒勿我你后後前吧吗嗎呢了次遍]|[随隨]便|任意|什[么麼]|一[下个個些]"
    "|[购購][买買]|下[单單]|[结結][账帳]|[删刪]除|清[空除]|[发發傳][送给給]|打[开開]|開啟|[关關][闭閉]|加入|[保儲]存"
    "|分享|收藏|返回|[结結]果|[记記紀][录錄]|[历歷]史",
    one_off="[这這]一?[次回]|本次|今天|[暂暫临臨][时時]|主意",
)
_JAPANESE = Language(
    marks="[\u3040-\u30ff]|検索|作成|削除",
    letters="\u3005\u3040-\u30ff",
    data="もし|なら|たら|[えけせてねべめれ]ば|場合|とき|時[はに]|ない|なく|なかっ|ません|ず[に、]|まで|すべて|全て"
    "|だけ|のみ|以[外上下内]|一番|いちばん|番目|もっと|より|安[いくけ]|[格激]安|高[いくけ]"
    "|新しい(?:方|ほう)|古い"
    "|次の|前の|[上下]の|同じ|かどうか"
    "|応じ|[0-9０-９] ?円",
    day="きょう|あした|あす|きのう|あさって|おととい|[本翌]日|今[夜朝月]|[来先翌][月年]|曜|日[前後]|[かヶカ]月",
    clock="(?:分|時間)[前後]|現在時刻|今から",
    reference="[そこあ][れの]|そ[こち]|さっき|先ほど|もう一|また|同じ|代わり|やっぱり|戻して|変えて|彼",
    # Unquoted, hiragana may be a particle or an ending.
    no_value="[\u3040-\u309f]|全部|何",
    one_off="今回|今度|今日|今だけ|一度だけ|一回だけ|とりあえず|やっぱり|一旦|例外",
)
_KOREAN = Language(
    marks="[\uac00-\ud7af]",
    letters="\uac00-\ud7af",
    data=r"만약|(?<![화라])면\b|[이니]라면|경우|때|없|않|아[니닌]|말고|지 ?마"
    r"|\b[안못더덜] |빼고|제외|까지|모[두든]|전부"
    r"|만\b|가장|제일|최[저고신근소대]|[싼싸]|저렴|보다|이[상하]|미만"
    r"|번째|첫|마지막|다음|이전|맨 |같은|이미|따라|\d ?원",
    day="오늘|내일|어제|모레|글피|그제|그저께|요일|주말|(?:이번|다음|지난) ?[주달]"
    "|[내작금]년|올해|일 ?[전후뒤]",
    clock="(?:분|시간|초) ?[전후뒤]|현재 ?시|지금부터",
    reference=r"[그이저][거것걸건게]|\b[그이저또] |거기|여기|방금|아까|다시|대신|같은|똑같|도\b|바꿔|되돌",
    no_value=r"아무|뭐|무엇|그리고|또는|\b[내제] |[을를은는와에의랑]\b|하고|에서|빨리|지금|나중|\b[두세] ?번",
    one_off="이번[만에엔]|한 ?번만|오늘|일단|지금만|임시|예외",
)
_GERMAN = Language(
    marks=_any(
        r"der die das dem ein(?:e[mnrs]?)? mein\w* dies\w+ und nicht kein\w* nur für mit nach zum zur auf "
        r"aus im bitte wenn falls nimm geh(?:en?)? öffne\w* such(?:en?)? lösch\w+ zeig\w* schreib\w* "
        r"\w*schalte\w* erstell\w+ (?:hinzu)?füge\w* senden? schick\w+ kauf\w* wähl\w+ starten? stelle\w* "
        r"speicher\w+ tippe\w* mach(?:en?)? (?:de)?aktivier\w+ leg(?:en?)? ruf(?:en?)? finden? ändere?n?"
    ),
    letters="äöüß",
    data=_any(
        r"wenn falls sofern sobald solange ob bis außer sonst ansonsten andernfalls alle[mnrs]? jede[mnrs]? "
        r"beide\w? nur nicht kein\w* nie ohne mehr weniger als größte\w? letzte\w? "
        r"(?!\w*(?:liste|taste|system|fenster))\w{2,}ste[mnrs]? "
        r"zweite\w? dritte\w? vorige\w? vorherige\w? billig\w* günstig\w* teuer teure\w* neuere\w? "
        r"ältere\w? ungelesen\w* unter über oben unten schon bereits noch fehlt gibt existiert vorhanden "
        r"nötig sicher\w* gleiche?\w? \w*selbe\w? je"
    ),
    day=_any(
        r"heut\w+ \w*morgen morgig\w+ \w*gestern gestrig\w+ (?:mon|diens|donners|frei|sams|sonn)tag\w* "
        r"mittwoch\w* sonnabend tag(?:e[ns]?)? woche\w* monat\w* jahr\w*"
    ),
    clock=r"\b(?:(?:in|vor) (?:\w+ ){1,2}(?:min|stunde|sek|\w+stunde)|ab jetzt|aktuelle\w? (?:uhr)?zeit)",
    reference=_any(
        r"es ihn ihm ihnen sie das(?!_(?-i:[A-ZÄÖÜ])) "
        r"dies\w* jene\w? dort da(?:von|zu|mit|rauf|rin|hin|für)? wieder nochmal\w* "
        r"erneut auch stattdessen \w*selbe\w? andere\w? rückgängig"
    ),
    no_value=_any(
        r"de[mnrs] die ein(?:e[mnrs]?)? [mds]ein\w* ihr\w* unser\w* mi(?:r|ch) uns und oder aber dann danach "
        r"nichts \w*etwas irgend\w+ \w*jemand\w* niemand\w* was mit von vom für zu[mr]? bei nach vor auf aus "
        r"im am bitte jetzt später schnell \w+mal hier"
    ),
    one_off=_any("diesmal dieses_mal einmal\\w* heute vorerst ausnahmsweise nur_jetzt doch eigentlich"),
)
_SPANISH = Language(
    marks="[ñ¿¡]|"
    + _any(
        r"el los las y mis unos unas esta este eso esto ahora sin hoy vez abr(?:e|ir) busca\w* crear? pon "
        r"(?:des)?activar? agregar? borrar? eliminar? env[ií]ar? escrib(?:e|ir) mu[eé]stra\w* comprar? "
        r"enciende apagar? llamar? guardar? cambiar? elige seleccionar? pulsar? tocar? haz"
    ),
    letters="áéíóúüñ",
    data=_any(
        r"si cuando mientras hasta salvo excepto menos más mas caso según siempre tod[oa]s? cada amb[oa]s "
        r"s[oó]lo solamente no ni nunca sin ning[uú]n\w* mejor\w* peor\w* mayor\w* menor\w* barat\w+ "
        r"car[oa]s? económic\w+ primer\w* segund[oa] tercer\w* [uú]ltim\w+ próxim\w+ siguiente anterior "
        r"reciente\w* ya aún todavía hay[a]? exist\w+ falta necesario aseg[uú]r\w+ mism[oa]s? igual "
        r"debajo encima arriba abajo"
    ),
    day=_any(
        "hoy ma[ñn]ana \\w*ayer anoche noche lunes martes mi[eé]rcoles jueves viernes s[aá]bado domingo "
        "d[ií]as? semanas? finde mes(?:es)? años?"
    ),
    clock=r"\b(?:(?:en|hace|dentro de) (?:\w+ ){1,2}(?:min|hora|seg)|hora actual|desde ahora)",
    reference=_any(
        r"lo les? es[aeo]s? est[aeo]s? aquel\w* él ell[ao]s? all[ií] ahí otr[oa]s? también mism[oa]s? "
        r"de_nuevo en_vez en_lugar deshaz\w* \w*[áéíóú]\w+l[oae]s? \w+[aei]rl[oae]s? (?:haz|pon)l[oae]s?"
    ),
    no_value=_any(
        r"el la los las un[ao]?s? mis? tus? sus? y o pero luego después antes con de del en al por para "
        r"algo alguien alg[uú]n\w* nada nadie cualquier\w* qu[eé] ahora aquí cerca rápido veces"
    ),
    one_off=_any("esta_vez una_vez por_ahora de_momento hoy excepci[oó]n en_realidad"),
)
_LANGUAGES = (_ENGLISH, _CHINESE, _JAPANESE, _KOREAN, _GERMAN, _SPANISH)
#: Quoted words and names, which may be of any language.
_BORROWED = re.compile(r'"[^"]*"|“[^”]*”|„[^“]*“|「[^」]*」|«[^»]*»|(?<=\w )[A-ZÀ-Þ][A-Za-zÀ-ÿ]*|\{\w+\}')
_FILLER = re.compile(
    _any("my your the now please jetzt mein(?:e[mn]?)? bitte ahora mis? 지금")
    + "|立即|[马馬]上|[现現]在|我的|今すぐ|[.…!]+$"
)


def is_understood(text: str) -> bool:
    """Whether it is in languages whose words are known here."""
    found, own = _languages(text), _BORROWED.sub(" ", text)
    letters = "".join(language.letters for language in found)
    return not re.search(rf"[^\W\d_{'a-z' * bool(found)}{letters}]", own, re.IGNORECASE)


def says(text: str, meaning: Meaning, sentence: str = "") -> bool:
    """Whether it has such a word. `sentence` gives the language, if the text is too short to."""
    languages = {_ENGLISH, _CHINESE, *_languages(text), *_languages(sentence)}
    return any(re.search(getattr(language, meaning), text, re.IGNORECASE) for language in languages)


def may_say(text: str, meaning: Meaning) -> bool:
    """In a language that is not known, any word may have that meaning."""
    return says(text, meaning) or not is_understood(text)


def same_label(one: str, other: str) -> bool:
    """Whether they differ only in words that change no button's job, as "Pay now" and "Pay" do."""
    a, b = (_FILLER.sub(" ", label.casefold()).split() for label in (one, other))
    return a == b and (bool(a) or one == other)


def _languages(text: str) -> list[Language]:
    own = _BORROWED.sub(" ", text)
    return [language for language in _LANGUAGES if re.search(language.marks, own, re.IGNORECASE)]
