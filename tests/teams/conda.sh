# shellcheck shell=bash
# The recipe for conda in docs/teams.md, which builds nvcc-safe anew.
# shellcheck source=tests/cli/recipes.sh
. "$ROOT/tests/cli/recipes.sh"

test_an_install_into_a_conda_environment() {
    need micromamba
    # Only the packages that were downloaded before are shared with the real home.
    export MAMBA_ROOT_PREFIX
    MAMBA_ROOT_PREFIX=$(HOME=$USERS_HOME micromamba info --json | jq -r '."base environment"')
    cp -R "$ROOT"/{configure,Makefile,CHANGELOG.md,.commit,mk,wrapper,rules,cache,share,docs} .
    recipe 'conda, with no root' >steps
    PATH=${PATH#"$BUILD/bin:"}
    ok bash -e steps
    write_kernel k.cu
    ok micromamba run -p "$HOME/cuda" nvcc-safe run -- nvcc -arch=sm_35 -c k.cu
    expect_equal "$("$HOME/cuda/bin/nvcc-safe" show --json last | jq -r .toolkit)" 12.9
}
