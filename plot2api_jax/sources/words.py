"""Titles, names and prose that say nothing about which call drew a picture."""

from plot2api_jax.sources.dice import Dice

_QUANTITIES = (
    "time,value,count,frequency,amplitude,price,sales,age,score,accuracy,loss,epoch,temperature,distance,energy,"
    "probability,year,month,income,population,weight,height,voltage,signal,error,rate,density,speed,revenue,flux,"
    "duration,depth,mass,pressure,rating,samples,response,share,cost,demand,iteration,feature 1,feature 2,x,y,n,t"
)
_UNITS = "s,ms,%,m,km,kg,Hz,dB,USD,GeV,K,days,mV,a.u."
_QUALIFIERS = "mean,total,daily,monthly,observed,predicted,normalized,relative,estimated,annual,top,sample,final"
_NAMES = (
    "A,B,C,D,E,F,G,H,I,J,K,L",
    "Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec",
    "Mon,Tue,Wed,Thu,Fri,Sat,Sun",
    "USA,China,India,Brazil,Germany,Japan,France,Canada,Mexico,Kenya,Spain,Italy",
    "train,test,validation,baseline,model,data,control,target",
    "Python,Java,C++,Ruby,Go,Rust,Scala,Perl,Julia",
    "Design,Research,Build,Testing,Review,Launch,Support,Planning",
    "Food,Rent,Travel,Health,Energy,Retail,Education,Other",
    "North,South,East,West,Central,Coast",
)
_LINKS = "the,of,and,a,to,in,is,that,for,with,as,on,we,by,this,from,are,which,was,each,between,shows,when,more,than"


def quantity(dice: Dice) -> str:
    """An axis label."""
    name = dice.pick(*_QUANTITIES.split(","))
    name = name.capitalize() if dice.chance(0.6) else name
    unit = dice.pick(*_UNITS.split(","))
    return dice.pick(name, name, name, f"{name} ({unit})", f"{name} [{unit}]")


def title(dice: Dice) -> str:
    first, second = dice.shuffled(_QUANTITIES.split(",")[:-4])[:2]
    qualifier, link = dice.pick(*_QUALIFIERS.split(",")), dice.pick("by", "vs", "per", "over", "and", "of")
    text = dice.pick(first, f"{qualifier} {first}", f"{first} {link} {second}", f"{qualifier} {first} {link} {second}")
    return dice.pick(text.title(), text.capitalize(), text.capitalize(), f"{text.title()}, N = {dice.size(2, 500)}")


def names(dice: Dice, count: int) -> list[str]:
    """Names of categories or series."""
    lists = [line.split(",") for line in (*_NAMES, ",".join(dice.shuffled(_QUANTITIES.split(","))))]
    lists = [words for words in lists if len(words) >= count]
    if lists and dice.chance(0.6):
        return dice.pick(*lists)[:count]
    prefix, start = dice.pick(("", 0), ("", 1), ("", 2005), ("Group ", 1), ("Task ", 1), ("k = ", 1), ("M", 1))
    return [f"{prefix}{start + i}" for i in range(count)]


def sentence(dice: Dice, length: int) -> str:
    pools = [text.split(",") for text in (_LINKS, _LINKS, _QUANTITIES, _QUALIFIERS)]
    return " ".join(dice.pick(*dice.pick(*pools)) for _ in range(length)).capitalize() + "."
