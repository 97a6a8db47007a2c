#!/bin/sh
# Stands in for adb, and under their names for the phone's own programs. The phone is the files in the folder $PHONE.
# As adb does, it joins its arguments with spaces and hands them to a second shell.
set -eu
cd "$PHONE"
program=$(basename "$0")

case $program in
adb)
    if [ -f adb-error ]; then
        cat adb-error >&2
        exit 1
    fi
    if [ "$1" = -s ]; then
        if [ "$2" != R58M ]; then
            echo "adb: device '$2' not found" >&2
            exit 1
        fi
        shift 2
    fi
    [ "$1" = shell ]
    shift
    exec sh -c "$*"
    ;;
dumpsys)
    # `states` has a line of mCallState and mForegroundCallState for each look, and the last one stays.
    [ "$*" = telephony.registry ]
    read -r call precise <states
    if [ "$(wc -l <states)" -gt 1 ]; then
        tail -n +2 states >rest
        mv rest states
    fi
    printf 'last known state:\r\n  Phone Id=0\r\n    mCallState=0\r\n    mForegroundCallState=0\r\n'
    printf '  Phone Id=1\r\n    mCallState=%s\r\n    mForegroundCallState=%s\r\n' "$call" "$precise"
    printf 'local logs:\r\n  12:00:00 - notifyCallState: mCallState=2\r\n'
    ;;
am | input)
    echo "$program $*" >>log
    if [ -f complaint ]; then
        cat complaint >&2
        exit 0
    fi
    case $* in
    start*) cp once-dialled states ;;
    *KEYCODE_CALL) echo 2 1 >states ;;
    *KEYCODE_ENDCALL) printf '2 8\n0 0\n' >states ;;
    esac
    ;;
cmd | media)
    if [ "$program" = cmd ]; then
        [ "$1" = media_session ]
        shift
    fi
    [ "$1 $2" = "volume --stream" ]
    if [ "$4" = --set ]; then
        echo "$program stream $3 to $5" >>log
        [ -f fixed-volume ] || echo "$5" >volume
    fi
    printf '[V] will control stream=%s\n[V] volume is %s in range [1..7]\n' "$3" "$(cat volume)"
    ;;
esac
