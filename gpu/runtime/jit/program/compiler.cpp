#include "runtime/jit/program/compiler.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime_api.h>
#include <glob.h>
#include <sstream>

namespace texel::jit {

namespace {

using std::filesystem::path;

constexpr int oldestRelease = 12;

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

std::vector<path> matching(const path& pattern) {
    glob_t found{};
    glob(pattern.c_str(), 0, nullptr, &found);
    const std::vector<path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    return paths;
}

/// The first is empty, for the system's own search.
std::vector<path> toolkitFolders() {
    std::vector<path> roots{variable("CUDA_HOME"), variable("CUDA_PATH"), variable("CONDA_PREFIX"),
                            TEXEL_TOOLKIT, "/opt/cuda"};
    std::ranges::copy(matching("/usr/local/cuda*"), std::back_inserter(roots));
    std::istringstream programs(variable("PATH"));
    for (std::string folder; std::getline(programs, folder, ':');)
        if (std::error_code absent; exists(path(folder) / "nvcc", absent))
            roots.push_back(path(folder) / "..");
    std::vector<path> folders(1);
    for (const path& root : roots)
        if (root.is_absolute())
            folders.insert(folders.end(), {root / "lib64", root / "lib"});
    return folders;
}

std::vector<path> packageFolders(const std::string& python) {
    // As a variable, its name needs no quoting.
    setenv("TEXELVIEW_PYTHON", python.c_str(), 1);
    const char* command =
        R"("$TEXELVIEW_PYTHON" -c 'import sys; print(*sys.path, sep="\n")' </dev/null 2>/dev/null)";
    // NOLINTNEXTLINE(bugprone-command-processor)
    FILE* lines = popen(command, "r");
    std::vector<path> folders;
    for (std::array<char, 4096> line{}; lines && std::fgets(line.data(), line.size(), lines);)
        if (const std::string_view text = line.data(); text.starts_with('/'))
            for (const char* package : {"cu13", "cuda_nvrtc"})
                folders.push_back(path(text.substr(0, text.size() - 1)) / "nvidia" / package / "lib");
    if (lines)
        pclose(lines);
    return folders;
}

int driverRelease() {
    int version = 0;
    cudaDriverGetVersion(&version);
    return version > 0 ? version / 1000 : std::max(13, CUDART_VERSION / 1000);
}

} // namespace

Compiler::Compiler(int capability, const std::string& python)
    : capability_(capability), newestRelease_(driverRelease()) {
    if (const std::string named = variable("TEXELVIEW_NVRTC"); !named.empty()) {
        if (!tryFile(named))
            throw Error("TEXELVIEW_NVRTC: " +
                        (misfit_.empty() ? named + " is no NVRTC that can be loaded" : misfit_));
    } else if (!tryFolders(toolkitFolders()) && !tryFolders(packageFolders(python))) {
        throw Error((misfit_.empty() ? "it needs NVRTC, NVIDIA's compiler, which was not found" : misfit_) +
                    "; install the CUDA Toolkit, or run: pip install nvidia-cuda-nvrtc-cu12");
    }
}

bool Compiler::tryFolders(const std::vector<path>& folders) {
    for (const path& folder : folders)
        for (int release = newestRelease_; release >= oldestRelease; --release)
            if (tryFile(folder / ("libnvrtc.so." + std::to_string(release))))
                return true;
    return false;
}

bool Compiler::tryFile(const path& file) {
    void* loaded = dlopen(file.c_str(), RTLD_LAZY);
    Dl_info place{};
    if (!loaded || dladdr(dlsym(loaded, "nvrtcGetSupportedArchs"), &place) == 0)
        return false;
    const cuda::Library& nvrtc = library_.emplace(file);
    int count = 0;
    nvrtc("nvrtcGetNumSupportedArchs", &count);
    std::vector<int> known(count);
    nvrtc("nvrtcGetSupportedArchs", known.data());
    if (std::ranges::count(known, capability_) == 0) {
        misfit_ = std::string(place.dli_fname) + " does not know this GPU, of compute capability " +
                  std::to_string(capability_ / 10) + '.' + std::to_string(capability_ % 10);
        return false;
    }
    // It asks for this by name, and the system does not search its folder.
    const path folder = absolute(path(place.dli_fname)).parent_path();
    for (const path& builtIns : matching(folder / "libnvrtc-builtins.so.*.*"))
        dlopen(builtIns.c_str(), RTLD_LAZY);
    options_ = {"--gpu-architecture=sm_" + std::to_string(capability_)};
    for (const char* headers : {"../include", "../include/cccl", "../../cuda_runtime/include"})
        options_.push_back("--include-path=" + (folder / headers).string());
    return true;
}

Message Compiler::compile(const Message& request) const {
    const cuda::Library& nvrtc = library_.value();
    const std::size_t firstHeader = 4 + std::stoul(request.at(3));
    std::vector<const char*> options, names, texts;
    for (const std::string& option : options_)
        options.push_back(option.c_str());
    for (std::size_t i = 4; i < request.size(); ++i)
        (i < firstHeader              ? options
         : (i - firstHeader) % 2 == 0 ? names
                                      : texts)
            .push_back(request[i].c_str());

    void* program = nullptr;
    if (nvrtc("nvrtcCreateProgram", &program, request[2].c_str(), request[1].c_str(), int(names.size()),
              texts.data(), names.data()) != 0)
        return {"error: NVRTC does not take this file", "", ""};
    const bool isDone = nvrtc("nvrtcCompileProgram", program, int(options.size()), options.data()) == 0;
    const auto output = [&](const std::string& getter) {
        std::size_t size = 0;
        nvrtc((getter + "Size").c_str(), program, &size);
        std::string bytes(size, '\0');
        nvrtc(getter.c_str(), program, bytes.data());
        return bytes;
    };
    const auto text = [&](const std::string& getter) {
        const std::string ended = output(getter);
        return ended.substr(0, ended.find('\0'));
    };
    const Message answer{text("nvrtcGetProgramLog"), isDone ? text("nvrtcGetPTX") : "",
                         isDone ? output("nvrtcGetCUBIN") : ""};
    nvrtc("nvrtcDestroyProgram", &program);
    return answer;
}

} // namespace texel::jit
