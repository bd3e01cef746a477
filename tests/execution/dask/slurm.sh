#!/usr/bin/env bash
# Runs a command beside a real one-node Slurm: slurm.sh COMMAND...
# Both are in namespaces of their own, so they reach only loopback, and nothing is left when the command ends.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

if [[ ${1-} != --inside ]]; then
    for tool in slurmctld slurmd sbatch munged ip unshare; do
        command -v $tool >/dev/null ||
            { echo "$tool is missing; on Debian: apt-get install slurmctld slurmd slurm-client munge iproute2" >&2; exit 1; }
    done
    [[ $EUID == 0 ]] || { echo "Slurm's daemons and their namespaces need root." >&2; exit 1; }
    folder=$(mktemp -d)
    trap 'rm -rf "$folder"' EXIT
    unshare --net --uts --pid --fork --kill-child --mount-proc bash "$0" --inside "$folder" "$@"
    exit
fi

folder=$2
shift 2
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # with 127.0.0.1 alone, getaddrinfo finds no IPv4 address

chmod 755 "$folder"
mkdir "$folder/state" "$folder/spool"
(umask 077; head -c 128 /dev/urandom >"$folder/munge.key")
munged --force --key-file="$folder/munge.key" --socket="$folder/munge.socket" --pid-file="$folder/munge.pid" \
    --log-file="$folder/munge.log" --seed-file="$folder/munge.seed"

export SLURM_CONF=$folder/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$folder/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
SlurmctldLogFile=$folder/slurmctld.log
SlurmdLogFile=$folder/slurmd.log
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=main Nodes=localhost Default=YES State=UP
END
slurmctld
slurmd
for _ in {1..60}; do
    if [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; then
        sinfo --version
        "$@"
        exit
    fi
    sleep 1
done
echo "Slurm did not come up:" >&2
tail -n 20 "$folder"/*.log >&2
exit 1
