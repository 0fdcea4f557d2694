"""How to tell an event's organ system, and whether a word names an event at all, where the record does not say."""

import re

# The first pattern is what statements call the system, and the second finds its events. Both match stems.
ORGAN_SYSTEMS = {
    "cardiac": ("cardiac|cardiolog", r"cardi(?!ovasc)|atrial|ventric|angina|arrhythm|coronari|palpit|atrioventric"),
    "gastrointestinal": (
        "gastrointestin",
        r"gastr|intestin|abdomin|nausea|vomit|diarrh|constip|coliti|enter[io]|ileus|esophag|stomatit|pancreat|rect"
        r"|duoden|colon|dyspeps|dysphag|ascit|hematemes|melena|hemorrhoid|mucos",
    ),
    "respiratory": (
        "respiratori|pulmonari",
        r"respirat|pulmon|pneumo|dyspn|pleur|bronch|cough|hypoxi|asthma|hemoptys",
    ),
    "infection": ("infect|infecti", r"infect|sepsi|septic|pneumonia|cellul|abscess|erysipel|bacter|influenza|herp"),
    "blood": ("blood|hematolog", r"anemia|penia|hemoglobin|neutrophil|platelet|marrow|leukocyt|granulocyt|coagul"),
    "liver": ("hepat|hepatobiliari", r"hepat|jaundic|bilirubin|biliari|bile|chol[ae]|aminotransferas"),
    "eye": (
        "eye|vision|visual|ophthalm",
        r"eye|visu|vision|cataract|retin|glaucoma|diplopia|conjunctiv|kerat|macul[ao]",
    ),
    "kidney": ("renal|urinari|genitourinari", r"^renal|urin|nephr|cystit|hematuria|bladder|ureter"),
    "skin": ("skin", r"skin|rash|dermat|prurit|erythema|urticaria|alopecia|cellul"),
    "psychiatric": ("psychiatr|psycholog|mental", r"depress|anxieti|suicid|confusion|psych|mental|delirium|mania"),
    "nervous system": ("neurolog|nervous", r"neur|seizur|headach|dizzi|syncop|cerebr|encephal|paresthes|ataxia"),
}

_CONDITION = re.compile(
    r"(?:itis|a?emia|penia|osis|pathy|algia|rrho?ea|rrhage|pno?ea|cardia|plasia|oma|uria|ism|lysis|tension|ache|ermia"
    r"|phagia|opia|plegia|axis|ptysis)s?$|^(?:fracture|failure|pain|rash|sepsis|pneumonia|cough|asthma|ulcer|abscess"
    r"|vertigo|jaundice|ascites|fistula|depression|anxiety|arrest|obstruction|perforation|effusion|angina|ileus"
    r"|infarction|dysfunction|shock|fibrillation|stenosis|neoplasm|insufficiency|attack|hernia|fistula)s?$"
)


def looks_like_condition(word: str) -> bool:
    return bool(_CONDITION.search(word))
