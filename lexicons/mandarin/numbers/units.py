"""The signs and abbreviations that are said with a number."""

import re


def _table(text: str) -> dict[str, str]:
    """From entries such as `km,KM:公里`, with spaces between."""
    rows = (row.split(":") for row in text.split())
    return {written: said or written for forms, said in rows for written in forms.split(",")}


CURRENCIES = _table("$,US$,USD:美元 HK$:港元 NT$:新台币 ¥,RMB,CNY:元 €:欧元 £:英镑 ₩:韩元")
PROPORTIONS = _table("%:百分之 ‰:千分之")
SIGNS = _table(
    "+:加 ×,*,x,X:乘 ÷:除以 =:等于 <:小于 >:大于 ≤,<=:小于等于 ≥,>=:大于等于 ≈:约等于 ≠:不等于"
    " ±:正负"
)
# A lone capital is a unit only where it can't be a name, as it is in 5G, 4K and 3M.
UNITS = _table(
    """
    ℃,°C,ºC:摄氏度 ℉,°F:华氏度 °,º:度
    nm:纳米 μm,µm,um:微米 mm,MM,㎜:毫米 cm,CM,㎝:厘米 dm:分米 m:米 km,KM,Km,㎞:公里 ft:英尺
    mm²:平方毫米 cm²,cm2,㎠:平方厘米 m²,m2,㎡:平方米 km²,km2,㎢:平方公里
    cm³,cm3:立方厘米 m³,m3,㎥:立方米 ml,mL,ML,㎖,cc:毫升 L:升
    μg,µg,ug:微克 mg,㎎:毫克 g:克 kg,KG,Kg,㎏:千克 t:吨 lb,lbs:磅 oz:盎司
    ms:毫秒 s:秒 min:分钟 h:小时 mph:英里每小时 rpm:转每分钟
    Hz,hz:赫兹 kHz,KHz:千赫兹 MHz:兆赫兹 GHz:吉赫兹 dB,db:分贝
    V:伏 kV,KV:千伏 mV:毫伏 mA:毫安 mAh,mah:毫安时 Ω:欧姆
    W:瓦 kW,KW,kw:千瓦 MW:兆瓦 kWh,kwh:千瓦时 cal:卡 kcal:千卡 kJ:千焦
    Pa:帕 kPa:千帕 hPa:百帕 MPa:兆帕 mmHg:毫米汞柱 mol:摩尔 mmol:毫摩尔
    """
)
# What may stand on either side of a stroke that means "per": 5元/斤.
PER_UNITS = _table(
    """元,块,米,公里,千米,平米,平方米,克,斤,公斤,千克,吨,升,秒,分,分钟,小时,时,天,日,晚,周,月,年:
    人,位,个,件,张,份,次,台,间,只,瓶,盒,度,字,转,毫克,毫升:"""
)


def any_of(*tables: dict[str, str]) -> str:
    """A pattern for any key, the longest first."""
    keys = sorted((key for table in tables for key in table), key=len, reverse=True)
    return "|".join(map(re.escape, keys))
