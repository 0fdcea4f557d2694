<?xml version="1.0" encoding="UTF-8"?>
<clinical_study>
  <id_info>
    <nct_id>NCT99999901</nct_id>
  </id_info>
  <brief_title>FICTIONAL EXAMPLE: Fictumab Versus Placebo in Advanced Breast Cancer</brief_title>
  <brief_summary>
    <textblock>This trial, its drug and all its figures are invented, to show how statements are checked.</textblock>
  </brief_summary>
  <overall_status>Completed</overall_status>
  <phase>Phase 3</phase>
  <study_type>Interventional</study_type>
  <study_design_info>
    <allocation>Randomized</allocation>
    <intervention_model>Parallel Assignment</intervention_model>
    <primary_purpose>Treatment</primary_purpose>
    <masking>Double (Participant, Investigator)</masking>
  </study_design_info>
  <enrollment type="Actual">400</enrollment>
  <condition>Advanced Breast Cancer</condition>
  <arm_group>
    <arm_group_label>Fictumab</arm_group_label>
    <arm_group_type>Experimental</arm_group_type>
    <description>Fictumab 200 mg by intravenous infusion every 3 weeks for up to 24 months.</description>
  </arm_group>
  <arm_group>
    <arm_group_label>Placebo</arm_group_label>
    <arm_group_type>Placebo Comparator</arm_group_type>
    <description>Matching placebo by intravenous infusion every 3 weeks for up to 24 months.</description>
  </arm_group>
  <intervention>
    <intervention_type>Drug</intervention_type>
    <intervention_name>Fictumab</intervention_name>
    <description>An invented antibody, infused over 60 minutes.</description>
    <arm_group_label>Fictumab</arm_group_label>
  </intervention>
  <intervention>
    <intervention_type>Drug</intervention_type>
    <intervention_name>Placebo</intervention_name>
    <description>Saline, infused over 60 minutes.</description>
    <arm_group_label>Placebo</arm_group_label>
  </intervention>
  <eligibility>
    <criteria>
      <textblock>
        Inclusion Criteria:

          -  Advanced or metastatic breast cancer, confirmed by biopsy

          -  ECOG performance status of 0 or 1

          -  At least one measurable lesion

          -  Adequate blood counts:

               -  Hemoglobin ≥ 9 g/dL

               -  Platelet count ≥ 100,000/mm3

        Exclusion Criteria:

          -  Pregnant or breastfeeding

          -  Untreated brain metastases

          -  Chemotherapy within 4 weeks before randomization

          -  Left ventricular ejection fraction &lt; 50%
      </textblock>
    </criteria>
    <gender>All</gender>
    <minimum_age>18 Years</minimum_age>
    <maximum_age>75 Years</maximum_age>
    <healthy_volunteers>No</healthy_volunteers>
  </eligibility>
  <last_update_posted type="Actual">January 15, 2025</last_update_posted>
  <clinical_results>
    <participant_flow>
      <group_list>
        <group group_id="F1">
          <title>Fictumab</title>
          <description>Fictumab 200 mg by intravenous infusion every 3 weeks for up to 24 months.</description>
        </group>
        <group group_id="F2">
          <title>Placebo</title>
          <description>Matching placebo by intravenous infusion every 3 weeks for up to 24 months.</description>
        </group>
      </group_list>
      <period_list>
        <period>
          <title>Overall Study</title>
          <milestone_list>
            <milestone>
              <title>STARTED</title>
              <participants_list>
                <participants group_id="F1" count="200" />
                <participants group_id="F2" count="200" />
              </participants_list>
            </milestone>
            <milestone>
              <title>COMPLETED</title>
              <participants_list>
                <participants group_id="F1" count="168" />
                <participants group_id="F2" count="176" />
              </participants_list>
            </milestone>
            <milestone>
              <title>NOT COMPLETED</title>
              <participants_list>
                <participants group_id="F1" count="32" />
                <participants group_id="F2" count="24" />
              </participants_list>
            </milestone>
          </milestone_list>
          <drop_withdraw_reason_list>
            <drop_withdraw_reason>
              <title>Adverse Event</title>
              <participants_list>
                <participants group_id="F1" count="18" />
                <participants group_id="F2" count="6" />
              </participants_list>
            </drop_withdraw_reason>
            <drop_withdraw_reason>
              <title>Withdrawal by Subject</title>
              <participants_list>
                <participants group_id="F1" count="10" />
                <participants group_id="F2" count="13" />
              </participants_list>
            </drop_withdraw_reason>
            <drop_withdraw_reason>
              <title>Lost to Follow-up</title>
              <participants_list>
                <participants group_id="F1" count="4" />
                <participants group_id="F2" count="5" />
              </participants_list>
            </drop_withdraw_reason>
          </drop_withdraw_reason_list>
        </period>
      </period_list>
    </participant_flow>
    <baseline>
      <group_list>
        <group group_id="B1">
          <title>Fictumab</title>
          <description>Fictumab 200 mg by intravenous infusion every 3 weeks for up to 24 months.</description>
        </group>
        <group group_id="B2">
          <title>Placebo</title>
          <description>Matching placebo by intravenous infusion every 3 weeks for up to 24 months.</description>
        </group>
        <group group_id="B3">
          <title>Total</title>
          <description>Both arms together.</description>
        </group>
      </group_list>
      <analyzed_list>
        <analyzed>
          <units>Participants</units>
          <count_list>
            <count group_id="B1" value="200" />
            <count group_id="B2" value="200" />
            <count group_id="B3" value="400" />
          </count_list>
        </analyzed>
      </analyzed_list>
      <measure_list>
        <measure>
          <title>Age, Continuous</title>
          <units>years</units>
          <param>Mean</param>
          <dispersion>Standard Deviation</dispersion>
          <class_list>
            <class>
              <category_list>
                <category>
                  <measurement_list>
                    <measurement group_id="B1" value="56.4" spread="9.8" />
                    <measurement group_id="B2" value="57.2" spread="10.2" />
                    <measurement group_id="B3" value="56.8" spread="10.0" />
                  </measurement_list>
                </category>
              </category_list>
            </class>
          </class_list>
        </measure>
        <measure>
          <title>Sex: Female, Male</title>
          <units>Participants</units>
          <param>Count of Participants</param>
          <class_list>
            <class>
              <category_list>
                <category>
                  <title>Female</title>
                  <measurement_list>
                    <measurement group_id="B1" value="197" />
                    <measurement group_id="B2" value="198" />
                    <measurement group_id="B3" value="395" />
                  </measurement_list>
                </category>
                <category>
                  <title>Male</title>
                  <measurement_list>
                    <measurement group_id="B1" value="3" />
                    <measurement group_id="B2" value="2" />
                    <measurement group_id="B3" value="5" />
                  </measurement_list>
                </category>
              </category_list>
            </class>
          </class_list>
        </measure>
      </measure_list>
    </baseline>
    <outcome_list>
      <outcome>
        <type>Primary</type>
        <title>Progression-free Survival (PFS)</title>
        <description>Time from randomization to disease progression or death from any cause.</description>
        <time_frame>Up to 24 months</time_frame>
        <population>All randomized participants.</population>
        <group_list>
          <group group_id="O1">
            <title>Fictumab</title>
            <description>Fictumab 200 mg by intravenous infusion every 3 weeks for up to 24 months.</description>
          </group>
          <group group_id="O2">
            <title>Placebo</title>
            <description>Matching placebo by intravenous infusion every 3 weeks for up to 24 months.</description>
          </group>
        </group_list>
        <measure>
          <title>Progression-free Survival (PFS)</title>
          <description>Time from randomization to disease progression or death from any cause.</description>
          <population>All randomized participants.</population>
          <units>months</units>
          <param>Median</param>
          <dispersion>95% Confidence Interval</dispersion>
          <analyzed_list>
            <analyzed>
              <units>Participants</units>
              <count_list>
                <count group_id="O1" value="200" />
                <count group_id="O2" value="200" />
              </count_list>
            </analyzed>
          </analyzed_list>
          <class_list>
            <class>
              <category_list>
                <category>
                  <measurement_list>
                    <measurement group_id="O1" value="14.2" lower_limit="12.1" upper_limit="16.8" />
                    <measurement group_id="O2" value="9.6" lower_limit="8.0" upper_limit="11.3" />
                  </measurement_list>
                </category>
              </category_list>
            </class>
          </class_list>
        </measure>
        <analysis_list>
          <analysis>
            <group_id_list>
              <group_id>O1</group_id>
              <group_id>O2</group_id>
            </group_id_list>
            <non_inferiority_type>Superiority</non_inferiority_type>
            <p_value>&lt;0.001</p_value>
            <method>Log Rank</method>
            <param_type>Hazard Ratio (HR)</param_type>
            <param_value>0.62</param_value>
            <ci_percent>95</ci_percent>
            <ci_lower_limit>0.49</ci_lower_limit>
            <ci_upper_limit>0.79</ci_upper_limit>
            <ci_n_sides>2-Sided</ci_n_sides>
          </analysis>
        </analysis_list>
      </outcome>
      <outcome>
        <type>Secondary</type>
        <title>Overall Survival (OS)</title>
        <description>Time from randomization to death from any cause.</description>
        <time_frame>Up to 36 months</time_frame>
        <population>All randomized participants.</population>
        <group_list>
          <group group_id="O1">
            <title>Fictumab</title>
            <description>Fictumab 200 mg by intravenous infusion every 3 weeks for up to 24 months.</description>
          </group>
          <group group_id="O2">
            <title>Placebo</title>
            <description>Matching placebo by intravenous infusion every 3 weeks for up to 24 months.</description>
          </group>
        </group_list>
        <measure>
          <title>Overall Survival (OS)</title>
          <description>Time from randomization to death from any cause.</description>
          <population>All randomized participants.</population>
          <units>months</units>
          <param>Median</param>
          <dispersion>95% Confidence Interval</dispersion>
          <analyzed_list>
            <analyzed>
              <units>Participants</units>
              <count_list>
                <count group_id="O1" value="200" />
                <count group_id="O2" value="200" />
              </count_list>
            </analyzed>
          </analyzed_list>
          <class_list>
            <class>
              <category_list>
                <category>
                  <measurement_list>
                    <measurement group_id="O1" value="31.5" lower_limit="27.4" upper_limit="35.2" />
                    <measurement group_id="O2" value="28.9" lower_limit="24.6" upper_limit="33.1" />
                  </measurement_list>
                </category>
              </category_list>
            </class>
          </class_list>
        </measure>
        <analysis_list>
          <analysis>
            <group_id_list>
              <group_id>O1</group_id>
              <group_id>O2</group_id>
            </group_id_list>
            <non_inferiority_type>Superiority</non_inferiority_type>
            <p_value>0.31</p_value>
            <method>Log Rank</method>
            <param_type>Hazard Ratio (HR)</param_type>
            <param_value>0.88</param_value>
            <ci_percent>95</ci_percent>
            <ci_lower_limit>0.68</ci_lower_limit>
            <ci_upper_limit>1.13</ci_upper_limit>
            <ci_n_sides>2-Sided</ci_n_sides>
          </analysis>
        </analysis_list>
      </outcome>
      <outcome>
        <type>Secondary</type>
        <title>Number of Participants With an Objective Response</title>
        <description>Complete or partial response, confirmed on a second scan.</description>
        <time_frame>Up to 24 months</time_frame>
        <population>All randomized participants.</population>
        <group_list>
          <group group_id="O1">
            <title>Fictumab</title>
            <description>Fictumab 200 mg by intravenous infusion every 3 weeks for up to 24 months.</description>
          </group>
          <group group_id="O2">
            <title>Placebo</title>
            <description>Matching placebo by intravenous infusion every 3 weeks for up to 24 months.</description>
          </group>
        </group_list>
        <measure>
          <title>Number of Participants With an Objective Response</title>
          <description>Complete or partial response, confirmed on a second scan.</description>
          <population>All randomized participants.</population>
          <units>Participants</units>
          <param>Count of Participants</param>
          <analyzed_list>
            <analyzed>
              <units>Participants</units>
              <count_list>
                <count group_id="O1" value="200" />
                <count group_id="O2" value="200" />
              </count_list>
            </analyzed>
          </analyzed_list>
          <class_list>
            <class>
              <category_list>
                <category>
                  <measurement_list>
                    <measurement group_id="O1" value="84" />
                    <measurement group_id="O2" value="46" />
                  </measurement_list>
                </category>
              </category_list>
            </class>
          </class_list>
        </measure>
      </outcome>
    </outcome_list>
    <reported_events>
      <time_frame>Up to 36 months</time_frame>
      <group_list>
        <group group_id="E1">
          <title>Fictumab</title>
          <description>Fictumab 200 mg by intravenous infusion every 3 weeks for up to 24 months.</description>
        </group>
        <group group_id="E2">
          <title>Placebo</title>
          <description>Matching placebo by intravenous infusion every 3 weeks for up to 24 months.</description>
        </group>
      </group_list>
      <serious_events>
        <category_list>
          <category>
            <title>Total</title>
            <event_list>
              <event>
                <sub_title>Total, all-cause mortality</sub_title>
                <counts group_id="E1" subjects_affected="112" subjects_at_risk="200" />
                <counts group_id="E2" subjects_affected="121" subjects_at_risk="200" />
              </event>
              <event>
                <sub_title>Total, serious adverse events</sub_title>
                <counts group_id="E1" subjects_affected="38" subjects_at_risk="200" />
                <counts group_id="E2" subjects_affected="24" subjects_at_risk="200" />
              </event>
            </event_list>
          </category>
          <category>
            <title>Blood and lymphatic system disorders</title>
            <event_list>
              <event>
                <sub_title>Febrile neutropenia</sub_title>
                <counts group_id="E1" subjects_affected="12" subjects_at_risk="200" />
                <counts group_id="E2" subjects_affected="2" subjects_at_risk="200" />
              </event>
            </event_list>
          </category>
          <category>
            <title>Infections and infestations</title>
            <event_list>
              <event>
                <sub_title>Pneumonia</sub_title>
                <counts group_id="E1" subjects_affected="9" subjects_at_risk="200" />
                <counts group_id="E2" subjects_affected="8" subjects_at_risk="200" />
              </event>
              <event>
                <sub_title>Sepsis</sub_title>
                <counts group_id="E1" subjects_affected="5" subjects_at_risk="200" />
                <counts group_id="E2" subjects_affected="3" subjects_at_risk="200" />
              </event>
            </event_list>
          </category>
          <category>
            <title>Respiratory, thoracic and mediastinal disorders</title>
            <event_list>
              <event>
                <sub_title>Pulmonary embolism</sub_title>
                <counts group_id="E1" subjects_affected="6" subjects_at_risk="200" />
                <counts group_id="E2" subjects_affected="11" subjects_at_risk="200" />
              </event>
            </event_list>
          </category>
          <category>
            <title>Cardiac disorders</title>
            <event_list>
              <event>
                <sub_title>Cardiac failure</sub_title>
                <counts group_id="E1" subjects_affected="3" subjects_at_risk="200" />
                <counts group_id="E2" subjects_affected="0" subjects_at_risk="200" />
              </event>
            </event_list>
          </category>
          <category>
            <title>Gastrointestinal disorders</title>
            <event_list>
              <event>
                <sub_title>Colitis</sub_title>
                <counts group_id="E1" subjects_affected="7" subjects_at_risk="200" />
                <counts group_id="E2" subjects_affected="1" subjects_at_risk="200" />
              </event>
            </event_list>
          </category>
        </category_list>
      </serious_events>
      <other_events>
        <frequency_threshold>5</frequency_threshold>
        <category_list>
          <category>
            <title>Total</title>
            <event_list>
              <event>
                <sub_title>Total, other adverse events</sub_title>
                <counts group_id="E1" subjects_affected="164" subjects_at_risk="200" />
                <counts group_id="E2" subjects_affected="131" subjects_at_risk="200" />
              </event>
            </event_list>
          </category>
          <category>
            <title>Gastrointestinal disorders</title>
            <event_list>
              <event>
                <sub_title>Nausea</sub_title>
                <counts group_id="E1" subjects_affected="62" subjects_at_risk="200" />
                <counts group_id="E2" subjects_affected="30" subjects_at_risk="200" />
              </event>
              <event>
                <sub_title>Diarrhoea</sub_title>
                <counts group_id="E1" subjects_affected="44" subjects_at_risk="200" />
                <counts group_id="E2" subjects_affected="18" subjects_at_risk="200" />
              </event>
              <event>
                <sub_title>Vomiting</sub_title>
                <counts group_id="E1" subjects_affected="24" subjects_at_risk="200" />
                <counts group_id="E2" subjects_affected="14" subjects_at_risk="200" />
              </event>
            </event_list>
          </category>
          <category>
            <title>General disorders</title>
            <event_list>
              <event>
                <sub_title>Fatigue</sub_title>
                <counts group_id="E1" subjects_affected="70" subjects_at_risk="200" />
                <counts group_id="E2" subjects_affected="64" subjects_at_risk="200" />
              </event>
            </event_list>
          </category>
          <category>
            <title>Blood and lymphatic system disorders</title>
            <event_list>
              <event>
                <sub_title>Anaemia</sub_title>
                <counts group_id="E1" subjects_affected="36" subjects_at_risk="200" />
                <counts group_id="E2" subjects_affected="20" subjects_at_risk="200" />
              </event>
            </event_list>
          </category>
          <category>
            <title>Nervous system disorders</title>
            <event_list>
              <event>
                <sub_title>Headache</sub_title>
                <counts group_id="E1" subjects_affected="22" subjects_at_risk="200" />
                <counts group_id="E2" subjects_affected="28" subjects_at_risk="200" />
              </event>
            </event_list>
          </category>
          <category>
            <title>Skin and subcutaneous tissue disorders</title>
            <event_list>
              <event>
                <sub_title>Rash</sub_title>
                <counts group_id="E1" subjects_affected="31" subjects_at_risk="200" />
                <counts group_id="E2" subjects_affected="9" subjects_at_risk="200" />
              </event>
            </event_list>
          </category>
        </category_list>
      </other_events>
    </reported_events>
  </clinical_results>
</clinical_study>
