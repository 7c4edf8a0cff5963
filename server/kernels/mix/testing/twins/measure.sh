#!/bin/bash
# Prints h100.json: Nsight Compute's counts for each twin, without those that are 0. It needs nvcc, ncu and an H100.
set -euo pipefail
program=$(mktemp)
trap 'rm -f "$program"' EXIT
nvcc -arch=sm_90 -o "$program" "$(dirname "$0")/twins.cu"
metrics=$(printf '%s.sum,' l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_{ld,st} \
  l1tex__t_{sectors,requests}_pipe_lsu_mem_global_op_{ld,st,red} smsp__inst_executed_op_shared_{ld,st} \
  smsp__sass_thread_inst_executed_op_{f,d}{add,mul,fma}_pred_on smsp__sass_branch_targets_threads_divergent)
ncu --clock-control none --csv --metrics "${metrics%,}" "$program" | grep '^"' | python3 -c '
import csv, json, sys
twins = {}
for row in csv.DictReader(sys.stdin):
    if value := int(float(row["Metric Value"].replace(",", ""))):
        twins.setdefault(row["Kernel Name"], {})[row["Metric Name"].removesuffix(".sum")] = value
print(json.dumps(twins, indent=2))'
