# shellcheck shell=bash
# What is most often wrong with a Windows machine, with the real nvcc.exe.
# shellcheck source=tests/windows/real.sh
. "$ROOT/tests/windows/real.sh"

# studio_with NAME TOOLSET...: adds a Visual Studio to vswhere's list. Its last toolset is the default.
studio_with() {
    local toolset
    mkdir -p "$1/VC/Tools/MSVC" "$1/MSBuild/Microsoft/VC/v170/BuildCustomizations"
    cp -R "$STUDIO/VC/Auxiliary" "$1/VC"
    for toolset in "${@:2}"; do
        cp -R "$STUDIO/VC/Tools/MSVC/14.39.33519" "$1/VC/Tools/MSVC/$toolset"
    done
    printf '%s\r\n' "$toolset" >"$1/VC/Auxiliary/Build/Microsoft.VCToolsVersion.default.txt"
    sed -i "s/14.39.33519/$toolset/" "$1"/VC/Auxiliary/Build/*.bat
    RELAY_STUDIOS+=$(native "$PWD/$1")$'\n'
    export RELAY_STUDIOS
}

test_msvc_is_found_when_it_is_not_on_path() {
    refused outside_a_prompt -arch=sm_90 -cubin k.cu
    expect_out "Cannot find compiler 'cl.exe'"
    expect_err 'found no MSVC, so install Visual Studio.*\[msvc-not-on-path\]'

    studio_with 2019 14.29.30133
    studio_with 2026 14.50.35717
    studio_with 'Studio 2022' 14.44.35207
    ok outside_a_prompt -v -arch=sm_90 -cubin k.cu
    expect_err 'used .*/Studio 2022/VC/Tools/MSVC/14.44.35207/.*\[msvc-not-on-path\]'
    grep -q '^#\$ .*vcvars64.bat' "$WORK/out" "$WORK/err"
    # nvcc has taken its variables from vcvars64.bat, and the hook has lasted through that.
    [[ $(last_call '[.stages[].stage] | join(" ")') == *cicc*ptxas* ]]
}

test_an_msvc_that_is_too_new_is_named_in_the_build() {
    RELAY_MSVC=19.50.35717 refused nvcc-safe -arch=sm_90 -c k.cu
    expect_err '^nvcc-safe: fix: use MSVC 14.44 '
}
