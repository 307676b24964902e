{{include "present.wgsl" "WIDTH=Dv" "STEPS=valueSteps" "BIAS_START=valueBias" "LOAD_NEW=load_value" "LOAD_PAST=load_pastValue" "STORE=store_presentValue" "STORE_BOUND=store_bound_presentValue"}}
