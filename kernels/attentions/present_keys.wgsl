{{include "present.wgsl" "WIDTH=D" "STEPS=keySteps" "BIAS_START=keyBias" "LOAD_NEW=load_key" "LOAD_PAST=load_pastKey" "STORE=store_presentKey" "STORE_BOUND=store_bound_presentKey"}}
