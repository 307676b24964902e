// As filters.wgsl, for codes.
{{include "product/code_rows.wgsl" "a=w" "a_count=w_count" "firstRow=(firstA / terms)" "aZeroPoints=wZeroPoints" "load_aZeroPoint=load_wZeroPoint"}}
