# shellcheck shell=bash
# Sourced by the other scripts here: what Gatehouse needs from Debian or Ubuntu, and how to get it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=$root/.cache/tools
llvm=$tools/llvm/bin
# shellcheck disable=SC2034
version=$(sed -n 's/^project(Gatehouse VERSION \([0-9.]*\) .*/\1/p' "$root/CMakeLists.txt")
uv_version=0.13.15
oldest_macos=14.0

# With huge pages and a larger heap, the compilers and clang-tidy take about a fifth less time.
fast_allocator=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=67108864:glibc.malloc.tcache_count=1000

# Each entry is a package, or PROGRAM:PACKAGE where a copy of the program from elsewhere will do.
program_packages=(git:git c++:g++ cmake:cmake ninja:ninja-build pkg-config:pkg-config
  libgit2-dev libre2-dev libcli11-dev libyaml-cpp-dev nlohmann-json3-dev libxxhash-dev libexpat1-dev
  libcurl4-openssl-dev libtomlplusplus-dev libcmark-gfm-dev libcmark-gfm-extensions-dev libyaml-dev
  libutf8proc-dev)
build_packages=("${program_packages[@]}" libgtest-dev libgmock-dev)

install_missing() {
  local entry missing=() as_root=()
  for entry in "$@"; do
    if [[ $entry == *:* ]]; then
      command -v "${entry%:*}" >/dev/null || missing+=("${entry#*:}")
    elif command -v dpkg-query >/dev/null; then
      [[ $(dpkg-query -Wf '${Status}' "$entry" 2>/dev/null) == *' installed' ]] || missing+=("$entry")
    fi
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  if ! command -v apt-get >/dev/null || ! command -v "${as_root[0]:-apt-get}" >/dev/null; then
    echo "Install these packages, then run this again: ${missing[*]}" >&2
    exit 3
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# The last part of the name of this machine's wheel.
wheel_platform() {
  if [[ $(uname -s) == Linux ]]; then
    echo "manylinux_2_28_$(uname -m)"
  else
    echo "macosx_${oldest_macos/./_}_$(uname -m)"
  fi
}

# conda_create PREFIX PACKAGE...
conda_create() {
  if ! command -v micromamba >/dev/null; then
    echo "This needs programs from conda-forge; install micromamba, then run it again." >&2
    exit 3
  fi
  rm -rf "$1"
  micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$@"
}

# Debian's main archive has neither current versions of these programs nor a git that knows reftable.
install_conda_tools() {
  [[ ! -e $tools/bin/yamlfmt ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "Without micromamba, what needs a program from conda-forge, such as prettier or a newer git, is skipped." >&2
    return
  fi
  conda_create "$tools/conda" 'git>=2.48' ruff prettier pre-commit cuda-sanitizer-api actionlint markdownlint-cli2 taplo yamlfmt
  mkdir -p "$tools/bin"
  ln -sf ../conda/bin/{ruff,node,prettier,pre-commit,compute-sanitizer,actionlint,markdownlint-cli2,taplo,yamlfmt} "$tools/bin/"
}

# The oldest git that is supported, which is that of Ubuntu 22.04, and the newest. Each is alone in its folder.
install_gits() {
  [[ ! -e $tools/git/newest/git ]] && command -v micromamba >/dev/null || return 0
  conda_create "$tools/git/environment" git=2.34
  mkdir -p "$tools"/git/{oldest,newest}
  ln -sf ../environment/bin/git "$tools/git/oldest/"
  ln -sf ../../conda/bin/git "$tools/git/newest/"
}

# PyPI's torch brings several gigabytes of CUDA libraries, which the tests do not need.
install_torch() {
  [[ ! -e $tools/torch/bin/nvdisasm ]] && command -v micromamba >/dev/null || return 0
  conda_create "$tools/torch" 'pytorch=2.13=cpu_generic*' setuptools ninja cuda-nvdisasm
}

# The oldest and the newest Triton that are supported. Only the first sees torch, which is slow to import.
install_tritons() {
  local folder=$tools/triton
  [[ ! -e $folder/done && -e $tools/torch/bin/python3 ]] || return 0
  rm -rf "$folder"
  "$tools/bin/uv" venv --quiet --no-project --python "$tools/torch/bin/python3" --system-site-packages "$folder/oldest"
  "$tools/bin/uv" venv --quiet --no-project --python "$tools/torch/bin/python3" "$folder/newest"
  "$tools/bin/uv" pip install --quiet --python "$folder/oldest" --only-binary :all: --compile-bytecode triton==3.3.1 pytest==8.4.2
  "$tools/bin/uv" pip install --quiet --python "$folder/newest" --only-binary :all: --compile-bytecode triton==3.9.0
  touch "$folder/done"
}

# clang-tidy 22 skips the system's headers, on which Debian's version spends ten seconds for each file.
install_linters() {
  install_missing "${build_packages[@]}" clang-format:clang-format shellcheck:shellcheck
  install_conda_tools
  install_uv
  install_python_linters
  [[ -e $llvm/../include/clang ]] || conda_create "$tools/llvm" clang-tools=22 clang-22 clangdev=22
}

# install_wheel NAME==VERSION FILE: unpacks one wheel, without its dependencies, into $tools/wheels and links the file
# of that name into $tools/bin or, if it is no program, into $tools.
install_wheel() {
  local folder=$tools/wheels/$1 found
  [[ ! -e $folder.done ]] || return 0
  python3 -m pip --version >/dev/null 2>&1 || install_missing python3-pip
  rm -rf "$folder"
  PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --disable-pip-version-check --no-deps --only-binary :all: \
    --target "$folder" "$1"
  # The largest is the native program. A launcher of the same name would add the start of Python to a benchmark.
  found=$(find "$folder" -type f -name "$2" -printf '%s %p\n' | sort -n | tail -n 1 | cut -d ' ' -f 2-)
  mkdir -p "$tools/bin"
  if [[ $2 == *.* ]]; then
    ln -sfr "$found" "$tools/"
  else
    chmod +x "$found"
    ln -sfr "$found" "$tools/bin/"
  fi
  touch "$folder.done"
}

install_zig() {
  install_wheel ziglang==0.17.1 zig
}

install_uv() {
  install_wheel "uv==$uv_version" uv
}

# The tests run each built-in linter that is on PyPI from here.
install_python_linters() {
  local folder=$tools/linters
  [[ ! -e $tools/bin/zizmor ]] || return 0
  rm -rf "$folder"
  "$tools/bin/uv" venv --quiet --no-project "$folder"
  "$tools/bin/uv" pip install --quiet --python "$folder" --only-binary :all: --compile-bytecode autopep8==2.3.2 \
    'bandit[toml]==1.9.4' 'cmakelang[yaml]==0.6.13' codespell==2.4.3 cpplint==2.0.2 flake8==7.5.0 isort==9.0.2 mypy==2.5.0 \
    nbstripout==0.9.2 typos==1.53.0 yamllint==1.38.0 zizmor==1.33.1
  ln -sf ../linters/bin/{autopep8,bandit,cmake-format,codespell,cpplint,flake8,isort,mypy,nbstripout,typos,yamllint,zizmor} "$tools/bin/"
}

install_peers() {
  install_wheel lefthook==2.2.2 lefthook
  install_wheel prek==0.5.3 prek
}

# build PRESET [TARGET...]
build() {
  local preset=$1
  shift
  install_missing "${build_packages[@]}"
  (cd "$root" && cmake --preset "$preset" --log-level=WARNING >/dev/null &&
    GLIBC_TUNABLES=$fast_allocator cmake --build --preset "$preset" ${1:+--target "$@"})
}

# generate_headers PRESET: sets GATEHOUSE_GENERATED to the folder of the generated headers, unless a caller has done so.
generate_headers() {
  [[ -z ${GATEHOUSE_GENERATED:-} ]] || return 0
  build "$1" generated
  export GATEHOUSE_GENERATED=$root/build-$1/generated
}

# The CUDA Toolkit's installer leaves PATH alone.
if ! command -v nvcc >/dev/null && [[ -x /usr/local/cuda/bin/nvcc ]]; then
  PATH=$PATH:/usr/local/cuda/bin
fi
