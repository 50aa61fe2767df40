# What a scenario may call. It starts as root. Every process costs time under emulation, so these start few.
ati=/sys/bus/pci/devices/0000:00:06.0
podman='podman run --rm --network none --log-driver none -v /usr/local/bin/icd-doctor:/usr/bin/icd-doctor'
cached='CacheDirectory=job Environment=POCL_CACHE_DIR=/var/cache/job'

reset() {
    cd /
    [ ! -e /run/systemd/transient/job.service ] || { systemctl stop job; systemctl reset-failed; }
    [ ! -e $ati ] || echo 1 >$ati/remove
}

# use SET...: leaves just these drivers installed (pocl, mesa, acme, intel). intel brings its GPU, at /dev/dri/renderD129.
use() {
    [[ -e /run/sets && $(</run/sets) == "$*" ]] && return
    echo "$*" >/run/sets
    find /lab/sets ! -type d | cut -d/ -f1,5- | xargs rm -f
    for set; do cp -al "/lab/sets/$set/." /; done
    [ ! -d /sys/module/lab_gpu ] || rmmod lab_gpu
    [[ $* != *intel* ]] || { insmod /lab/lab_gpu.ko; udevadm settle; }
}

# as USER COMMAND...: login does the same in a real session, which is slow to start.
as() { setpriv --reuid "$1" --regid "$1" --init-groups --reset-env env LANG=C.UTF-8 "${@:2}"; }
login() { loginctl enable-linger "$1"; runuser -l "$1" -c "${*:2}"; }

doctor() {
    local quick=
    [[ $1 != verify && $(</run/sets) == @(intel|acme) && $(icd-doctor --help) == *--quick* ]] && quick=--quick
    $by icd-doctor "$@" $quick --timeout 200; echo "exit $?"
}

# confine RULE: loads the AppArmor profile "job", which allows everything but what RULE denies.
confine() { apparmor_parser -r <<<"profile job flags=(attach_disconnected) { file, unix, signal, ptrace, $1, }"; }

await_client() {
    until [[ $(</run/job.log) == *'client done'* || ! -d /proc/$pid ]]; do sleep 1; done
    echo "$(</run/job.log)"
}

# service SETTING...: starts the client as job.service, and sets $pid.
service() {
    reset; : >/run/job.log; settings=("$@")
    systemd-run -q -u job -p StandardOutput=append:/run/job.log "${@/#/--property=}" ${program:-client stay}
    pid=$(systemctl show -P MainPID job)
    [ "$program" ] && sleep 3 || await_client
}

# Examines the service, and starts the client again with the settings that were advised.
cure() {
    doctor --pid "$pid" | tee /run/advice
    mapfile -t advised < <(sed -n '/^ *\[Service\]/,/^$/ s/^ *\([A-Z][A-Za-z]*=.*\)/\1/p' /run/advice)
    [ ${#advised[@]} = 0 ] || { echo AFTER; service "${settings[@]}" "${advised[@]}"; }
}

# sandbox COMMAND...: runs `COMMAND client stay` until the scenario ends, and sets $pid to the client's.
sandbox() {
    : >/run/job.log; "$@" client stay >>/run/job.log 2>&1 &
    pid=$!; await_client
    pid=$(pgrep -nx client); clients+=" $pid"; disown; trap 'kill -KILL $clients' EXIT
}

# unit SETTING...: installs the client as real.service, which ends at once. `started` runs it again, and shows what it said.
unit() {
    rm -rf /etc/systemd/system/real.service.d
    printf '%s\n' '[Service]' Type=oneshot 'ExecStart=client' 'ExecStartPre=+touch /run/real.ran' StandardOutput=truncate:/run/real.log "$@" >/etc/systemd/system/real.service
    systemctl daemon-reload; started; rm -f /run/real.ran
}
started() { systemctl restart real 2>/dev/null; echo "$(</run/real.log)"; }
