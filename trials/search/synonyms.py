"""Medical wordings that mean the same. Each line reads `concept: other wording, other wording`."""

EVENTS = """
thrombocytopenia: low platelet, low platelet count, platelet count decreased, decreased platelet count, thrombopenia
neutropenia: low neutrophil, low neutrophil count, neutrophil count decreased, decreased neutrophil count, neutropenic
leukopenia: low white blood cell count, white blood cell count decreased, low white cell count, leukocytopenia
lymphopenia: low lymphocyte count, lymphocyte count decreased, low lymphocyte, lymphocytopenia
anemia: anemic, low red blood cell count, low hemoglobin, hemoglobin decreased
febrile neutropenia: neutropenic fever, neutropenia with fever
pyrexia: fever, feverish, high temperature
fatigue: tiredness, tired, exhaustion
asthenia: lack of strength, lack of energy
nausea: nauseous, nauseated, feeling sick, felt sick, queasiness
vomiting: emesis, throwing up, threw up
diarrhea: loose stools, watery stools
dyspepsia: indigestion, upset stomach
abdominal pain: belly pain, stomach pain, stomach ache, stomachache, tummy pain, pain in the abdomen
abdominal distension: bloating
gastroesophageal reflux disease: gerd, acid reflux
dysphagia: difficulty swallowing, trouble swallowing, swallowing difficulty
stomatitis: mouth sores, sore mouth, mouth inflammation
dysgeusia: taste disturbance, altered taste, taste changes, taste alteration
decreased appetite: loss of appetite, appetite loss, reduced appetite, poor appetite, lost their appetite
weight decreased: weight loss, lost weight, loss of weight, weight reduction
weight increased: weight gain, gained weight
dyspnea: shortness of breath, short of breath, breathlessness, difficulty breathing, trouble breathing
epistaxis: nosebleed, nose bleed
nasopharyngitis: common cold, colds
influenza: flu
oropharyngeal pain: sore throat, throat pain
rhinorrhea: runny nose
nasal congestion: stuffy nose, blocked nose
sinusitis: sinus infection
hemoptysis: coughing up blood
pneumothorax: collapsed lung
pleural effusion: fluid around the lungs
pulmonary embolism: blood clot in the lung, lung clot, lung embolism, pulmonary embolus, pulmonary emboli
deep vein thrombosis: dvt, deep venous thrombosis
thrombosis: blood clot
myocardial infarction: heart attack
cerebrovascular accident: stroke, cva
transient ischemic attack: tia, mini stroke
atrial fibrillation: afib
arrhythmia: irregular heartbeat, irregular heart rhythm, abnormal heart rhythm
tachycardia: fast heart rate, rapid heart rate, rapid heartbeat, fast heartbeat
bradycardia: slow heart rate, slow heartbeat
hypertension: high blood pressure, raised blood pressure, hypertensive
hypotension: low blood pressure, hypotensive
syncope: fainting, fainted
dizziness: dizzy, lightheadedness
somnolence: sleepiness, drowsiness, drowsy, sleepy
insomnia: sleeplessness, trouble sleeping, difficulty sleeping
seizure: convulsion
paresthesia: tingling, pins and needles
hypesthesia: numbness, hypoesthesia
confusional state: confusion, confused
suicidal ideation: suicidal thoughts
tinnitus: ringing in the ears
vision blurred: blurry vision
arthralgia: joint pain, painful joints, joint ache
myalgia: muscle pain, muscle ache
muscle spasm: muscle cramp
pain in extremity: limb pain
alopecia: hair loss, lost their hair, loss of hair
pruritus: itching, itch, itchiness, itchy skin, pruritis
urticaria: hives
erythema: redness
hyperhidrosis: excessive sweating
contusion: bruise
edema: swelling
hot flush: hot flash
palmar plantar erythrodysesthesia: hand foot syndrome, hand and foot syndrome
herpes zoster: shingles
hemorrhage: bleeding, bleed, hemorrhagic
hematuria: blood in the urine, blood in urine
proteinuria: protein in the urine, protein in urine
dysuria: painful urination
nephrolithiasis: kidney stone
cholelithiasis: gallstone
cholecystitis: gallbladder inflammation
pancreatitis: inflammation of the pancreas
hypersensitivity: allergic reaction
anaphylactic reaction: anaphylaxis
hypoglycemia: low blood sugar, low blood glucose, hypoglycemic
hyperglycemia: high blood sugar, high blood glucose, hyperglycemic
hypokalemia: low potassium, low blood potassium
hyperkalemia: high potassium, high blood potassium
hyponatremia: low sodium, low blood sodium
hypernatremia: high sodium, high blood sodium
hypocalcemia: low calcium, low blood calcium
hypercalcemia: high calcium, high blood calcium
hypomagnesemia: low magnesium
hypophosphatemia: low phosphate
hypothyroidism: underactive thyroid
hyperthyroidism: overactive thyroid
dehydration: dehydrated
constipation: constipated
fracture: broken bone, broken
urinary tract infection: uti
upper respiratory tract infection: urti, upper respiratory infection
acute kidney injury: aki
chronic obstructive pulmonary disease: copd
chronic kidney disease: ckd
congestive cardiac failure: chf
left ventricular ejection fraction: lvef
human immunodeficiency virus: hiv
non small cell lung cancer: nsclc
diabetes: diabetic, diabetes mellitus
tuberculosis: tb
"""

GENERAL = """
cardiac: heart
renal: kidney
hepatic: liver
pulmonary: lung
gastrointestinal: gi, digestive
intestinal: bowel, intestine
eye: ocular
skin: cutaneous, dermatological, dermatologic
cancer: malignancy, carcinoma
metastasis: metastases, metastatic
central nervous system: cns
increased: elevated, raised, elevation
decreased: reduced, reduction
pregnancy: pregnant
breastfeeding: lactating, lactation, breast feeding, nursing mother, nursing a baby
female: woman, women, girl
male: man, men, boy
child: children
death: died, die, dying, dead, mortality, fatality, deceased
participant: patient, subject, individual, people, person, volunteer
trial: study
arm: cohort, group
percent: percentage, per cent, proportion
mean: average
analyzed: evaluable
adverse event: ae, aes, side effect, adverse effect, adverse reaction
serious adverse event: sae, saes
treatment emergent adverse event: teae, teaes
chemotherapy: chemo
radiotherapy: radiation therapy
intravenous: iv infusion, intravenously, into a vein
subcutaneous: subcutaneously, sc, under the skin
intramuscular: intramuscularly
oral: orally, by mouth, po
once daily: qd, once a day, once per day
twice daily: bid, twice a day, twice per day, two times a day
"""

MEASURES = """
progression free survival: pfs
overall survival: os
disease free survival: dfs
event free survival: efs
recurrence free survival: rfs
time to progression: ttp
duration of response: dor
objective response rate: orr
clinical benefit rate: cbr
disease control rate: dcr
complete response: cr
partial response: pr
pathological complete response: pcr, pathologic complete response
dose limiting toxicity: dlt, dlts
maximum tolerated dose: mtd
quality of life: qol
area under the curve: auc
cmax: maximum concentration, peak concentration, maximum plasma concentration, maximum observed plasma concentration
geometric mean titer: gmt, gmts
sustained virologic response: svr, sustained virological response
visual analog scale: vas, visual analogue scale
body mass index: bmi
bone mineral density: bmd
systolic blood pressure: sbp
diastolic blood pressure: dbp
blood pressure: bp
hba1c: a1c, glycated hemoglobin, glycosylated hemoglobin, hemoglobin a1c
fasting plasma glucose: fpg, fasting glucose, fasting blood glucose, fasting blood sugar
fev1: forced expiratory volume in 1 second, forced expiratory volume in one second
forced vital capacity: fvc
ldl: low density lipoprotein
hdl: high density lipoprotein
crp: c reactive protein
psa: prostate specific antigen
egfr: estimated glomerular filtration rate
creatinine clearance: crcl
absolute neutrophil count: anc
white blood cell: wbc, leukocyte
hemoglobin: hgb, hb
platelet: plt, thrombocyte
alanine aminotransferase: alt, sgpt, alanine transaminase
aspartate aminotransferase: ast, sgot, aspartate transaminase
uln: upper limit of normal, upper limit of the normal, upper normal limit
ecog: eastern cooperative oncology group, zubrod
karnofsky: kps
nyha: new york heart association
mmse: mini mental state examination, mini mental status examination, mini mental state exam
bcva: best corrected visual acuity
intraocular pressure: iop
intensive care unit: icu
magnetic resonance imaging: mri
electrocardiogram: ecg, ekg
confidence interval: ci
"""

SYNONYMS = EVENTS + GENERAL + MEASURES
