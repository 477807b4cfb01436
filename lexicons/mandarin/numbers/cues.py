"""What the words around a spoken number say about writing it in digits.

These are patterns for `Place.has`, with `_` in the numeral's place.
"""

_METRIC = """
    [元米克吨升亩度倍级秒岁寸斤] | 小时|分钟|公[里斤顷分]|[厘毫纳千英海][米克升里尺寸瓦]|[平立]方
    | [美欧日港韩][元币]|英镑|摄氏度"""
UNIT = f"""_(?: {_METRIC} | 世纪|周[年岁]
    | [年月日号天周时点分块角毛里届期章节条页层楼路人名位个次多余来万亿两册任州] )"""
# What can follow a decimal. Before a classifier such as 个, 八点一 may be a time and a count.
MEASURED = f"""_(?: {_METRIC} | $|[^一-鿿]|[版的吗吧呢啊左以]|个?百分点|个小时
    | [和到至][零一二两三四五六七八九十] )"""
TIME_OF_DAY = """
    (?:[上中下]午|[早晚][上晨间]?|凌晨|半夜|夜里|[今明昨后每][天日]|[周期][一二三四五六日天])_"""
RATING = "(?:评分|得分|平均分?|打了?|得了?)[是为有]?_分"
AFTER_A_PERCENTAGE = "百分之[零一二两三四五六七八九十百点]+[到至]_"
# An estimate, a fraction, a day of the week or of the lunar month, or a number partly in digits.
VAGUE = """
    (?: [几0-9.]|分之|星期|礼拜|(?<![0-9一二两三四五六七八九十几])周|[正腊]月|大年|初|[农阴]历.{0,3}
    )_ | _(?:[0-9]|好?几|分之)"""
# A reign's year, a lunar date, a holiday, 高三十二班 (class 12 of year 3), or the name of a venue.
CUSTOMARY = """
    (?:光绪|乾隆|康熙|雍正|嘉[庆靖]|道光|咸丰|同治|顺治|永乐|万历|崇祯|洪武|贞观|民国)_年
    | [一二三四五六七八九十]月_(?![日号元块个多天万]) | _月初[一二三四五六七八九十]
    | 年_(?:晚上|的|那天|$|[^一-鿿]) | _(?:小?长假|黄金周|放假|国庆) | 高_班
    | _(?:世纪)?(?:饭店|大厦|广场|公园|不动产) | _.?[轩阁斋苑] | _[^,，、 ]{1,4}[(][^)]*店"""
OPEN_RANGE = "(?<![十百千万零])[一二两三四五六七八九][到至]_"  # 两到三百 starts at 200
CODE = "(?:[号码线打拨编]|电话|手机|房间|[A-Za-z])[是为:]?_|_(?:[路室房号次]|航班|国道|高校|医院)"
IN_A_MODEL_NAME = "_[DGK](?![A-Za-z])|[A-Za-z]_(?![一-鿿])"  # 5G, MP3
MONTH = "年_月|_月(?:份|[一二三四五六七八九十]+[日号])"
DAY = "月_[日号]"
# If the numeral ends in 一, that may start the next word, or mean "each" after a price.
WORD_WITH_YI = "_[起直定共样般些下切边致旦再同律向贯]"
PRICE_EACH = "[价卖租费票售].{0,2}_[斤个件张份位晚天月年次瓶杯碗盒包本套只]"
