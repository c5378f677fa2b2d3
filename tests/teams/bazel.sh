# shellcheck shell=bash
# The real Bazel, whose server starts the compilers.

test_a_running_server_gets_advice_that_works() {
    need_cuda 13.0
    need_environment bazel-7 bazel=7.7.1
    export JAVA_HOME=$ENVIRONMENT/lib/jvm PATH=$PATH:$ENVIRONMENT/bin
    write_kernel k.cu
    : >WORKSPACE
    cat >ptx.bzl <<END
def _compile(ctx):
    ptx = ctx.actions.declare_file("k.ptx")
    ctx.actions.run_shell(
        command = "PATH=/usr/bin:/bin $NVCC -arch=sm_35 -ptx k.cu -o " + ptx.path,
        inputs = ctx.files.srcs,
        outputs = [ptx],
    )
    return DefaultInfo(files = depset([ptx]))

ptx = rule(implementation = _compile, attrs = {"srcs": attr.label_list(allow_files = True)})
END
    printf '%s\n' 'load(":ptx.bzl", "ptx")' 'ptx(name = "k", srcs = ["k.cu"])' 'platform(name = "local")' >BUILD
    # No module and no platform is downloaded.
    printf '%s\n' "startup --output_base=$WORK/base --max_idle_secs=60" 'common --noenable_bzlmod' \
        'build --repository_disable_download --host_platform=//:local --platforms=//:local' >.bazelrc
    trap 'bazel shutdown' EXIT
    refused bazel build //:k
    expect_err 'Unsupported gpu architecture'

    refused nvcc-safe run -- bazel build //:k
    expect_err 'fix: run .bazel shutdown.*\[bazel-server\]'
    expect_no_err 'outside its CUDA calls'

    # shellcheck source=tests/cli/recipes.sh
    . "$ROOT/tests/cli/recipes.sh"
    ok bash -ec "$(recipe "Build tools")"
    expect_err 'summary: 1 compiler call, 1 repaired'
    expect_no_err bazel-server
}
