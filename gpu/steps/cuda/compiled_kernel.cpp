#include "steps/cuda/compiled_kernel.h"
#include "steps/cuda/checks.h"

#include "runtime/jit/standard_headers.h"

#include <algorithm>
#include <charconv>
#include <sstream>

namespace texel::detail {

namespace {

const std::string wantedForm =
    "it must define extern \"C\" __global__ void filter(cudaTextureObject_t source, "
    "cudaSurfaceObject_t result, int width, int height, float4 p)";

std::vector<std::string> linesOf(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);)
        lines.push_back(line);
    return lines;
}

int numberAt(const std::string& text, std::size_t at) {
    int number = 0;
    std::from_chars(text.data() + at, text.data() + text.size(), number);
    return number;
}

bool has(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

/// "line 12: ...", from a log whose errors read "NAME(12): error: ...".
std::string firstError(const std::string& log, const std::string& name) {
    std::vector<std::string> errors = linesOf(log);
    std::erase_if(errors, [](const std::string& line) {
        return line.starts_with(' ') || !(has(line, "error: ") || has(line, "error #") ||
                                          has(line, "error   : ") || has(line, "fatal   : "));
    });
    if (errors.empty())
        return "it does not compile";
    const std::string& first = errors[0];
    std::string message = first.substr(
        first.find(": ", std::min(first.find("error", first.find("): ") + 1), first.find("fatal   "))) + 2);
    if (const std::size_t close = first.find("): ");
        close != std::string::npos && first.rfind('(', close) != std::string::npos) {
        const std::size_t open = first.rfind('(', close);
        const std::string file = first.substr(0, open);
        message = (file == name ? "" : file + ", ") + "line " + std::to_string(numberAt(first, open + 1)) +
                  ": " + message;
    }
    return errors.size() > 1 ? message + " (and " + std::to_string(errors.size() - 1) + " more)" : message;
}

/// Of a constant in after.cuh. PTX leaves out a value of 0.
int settingIn(const std::string& ptx, const std::string& name) {
    const std::size_t at = ptx.find(name + " = ");
    return at == std::string::npos ? 0 : numberAt(ptx, at + name.size() + 3);
}

/// The registers that a line of PTX names, in order.
std::vector<std::string> registersIn(const std::string& line) {
    std::vector<std::string> names;
    for (std::size_t at = line.find('%'); at != std::string::npos; at = line.find('%', at + 1))
        names.push_back(line.substr(at, line.find_first_of(" ,;}]+\t", at) - at));
    return names;
}

/// The parts of p that the compiled code loads and then uses. The text could not tell, as p may be passed on.
std::array<bool, 4> slidersIn(const std::string& ptx) {
    const std::size_t start = ptx.find('{', ptx.find(".entry filter("));
    const std::vector<std::string> lines = linesOf(ptx.substr(start, ptx.find("\n}\n", start) - start));
    std::map<std::string, int> mentions;
    for (const std::string& line : lines)
        for (const std::string& name : registersIn(line))
            ++mentions[name];

    const std::string p = "filter_param_4";
    std::array<bool, 4> sliders{};
    for (const std::string& line : lines) {
        const std::size_t at = line.find(p);
        if (at == std::string::npos)
            continue;
        // Its address is taken, or it is read in some other way than as floats.
        if (!has(line, "ld.param") || !has(line, "32 "))
            return {true, true, true, true};
        std::size_t part = line[at + p.size()] == '+' ? numberAt(line, at + p.size() + 1) / sizeof(float) : 0;
        for (const std::string& name : registersIn(line))
            sliders.at(part++) |= mentions[name] > 1;
    }
    return sliders;
}

bool leavesNoTrace(const std::string& ptx) {
    return std::ranges::none_of(linesOf(ptx), [](const std::string& line) {
        const bool writes = has(line, "\tst.") || has(line, "\tatom.") || has(line, "\tred.");
        const bool isOwnMemory = has(line, ".shared") || has(line, ".local") || has(line, ".param");
        return (writes && !isOwnMemory) || line.starts_with(".extern .func") || has(line, "suld.") ||
               has(line, "sured.");
    });
}

std::string misfitOf(const CompiledKernel& kernel, const std::string& ptx) {
    if (kernel.block.width < 1 || kernel.block.height < 1 || kernel.block.pixels() > 1024)
        return "its blocks are " + toString(kernel.block) + ", and a block has 1 to 1024 threads";
    if (kernel.sharedBytes < 0 || kernel.secondsAllowed < 0)
        return "SHARED_BYTES and SECONDS_ALLOWED cannot be negative";
    if (kernel.sharedBytes == 0 && has(ptx, ".extern .shared"))
        return "it has an extern __shared__ array, whose size it must define as SHARED_BYTES";
    return {};
}

} // namespace

CompiledKernel compileKernel(jit::Helper& helper, std::string name, const KernelSource& source,
                             const std::stop_token& stop) {
    // The PTX has the name in quotes, and does not escape it.
    std::ranges::replace_if(
        name, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
    const auto compile = [&](const std::string& ending) {
        jit::Compilation work{name,
                              source.text + ending,
                              source.headers,
                              {"--pre-include=texel/before.cuh", "--generate-line-info"}};
        work.headers["texel/before.cuh"] = kernelTexts().at("steps/cuda/before.cuh");
        work.headers["texel/after.cuh"] = kernelTexts().at("steps/cuda/after.cuh");
        helper.startCompiling(jit::withStandardHeaders(work), stop);
        jit::Compiled compiled = helper.compiled(stop);
        // It advises an option, which a user cannot give.
        if (const std::size_t advice = compiled.log.find("Remark: The warnings can be");
            advice != std::string::npos)
            compiled.log.erase(advice, compiled.log.find('\n', advice) + 2 - advice);
        return compiled;
    };
    const auto [log, ptx, code] = compile("\n\n#include <texel/after.cuh>\n");
    if (code.empty()) {
        // Without the ending, every line in the log is one of the user's.
        const jit::Compiled alone = compile("\n");
        if (alone.code.empty())
            return {firstError(alone.log, name), alone.log};
        return {has(log, "argument of type") ? "filter has other parameters; " + wantedForm
                : has(log, "filter")         ? "there is no single function called filter; " + wantedForm
                                     : "BLOCK_WIDTH, BLOCK_HEIGHT, SHARED_BYTES and SECONDS_ALLOWED must be "
                                       "constant whole numbers",
                alone.log};
    }
    if (!has(ptx, ".entry filter("))
        return {"filter lacks extern \"C\" or __global__; " + wantedForm, log};
    CompiledKernel kernel{{},
                          log,
                          code,
                          slidersIn(ptx),
                          {settingIn(ptx, "texelBlockWidth"), settingIn(ptx, "texelBlockHeight")},
                          settingIn(ptx, "texelSharedBytes"),
                          settingIn(ptx, "texelSecondsAllowed"),
                          leavesNoTrace(ptx),
                          withChecks(ptx, name)};
    kernel.failure = misfitOf(kernel, ptx);
    return kernel;
}

} // namespace texel::detail
