#include "steps/formula/background_compiler.h"
#include <utility>

namespace texel::detail {

namespace {

struct Compilers {
    std::mutex mutex;
    std::map<int, BackgroundCompiler> byCapability;
};

/// Never destroyed, as a thread may be using one at exit. Helpers end with their sockets.
Compilers& compilers() {
    static auto* const instance = new Compilers;
    return *instance;
}

} // namespace

BackgroundCompiler& BackgroundCompiler::forCapability(int capability) {
    const std::scoped_lock lock(compilers().mutex);
    return compilers().byCapability.try_emplace(capability, capability).first->second;
}

void BackgroundCompiler::endAll() {
    const std::scoped_lock lock(compilers().mutex);
    for (auto& [capability, compiler] : compilers().byCapability) {
        const std::scoped_lock turn(compiler.mutex_);
        compiler.helper_.reset();
        compiler.awaited_.reset();
        compiler.hasGivenUp_ = false;
    }
}

std::shared_ptr<BackgroundCompiler::Entry> BackgroundCompiler::entryFor(const std::string& text) {
    return *entries_.get(text, [] { return std::make_shared<Entry>(); });
}

jit::Helper& BackgroundCompiler::helper() {
    if (!helper_)
        helper_ = jit::Helper::forCapability(capability_);
    return *helper_;
}

void BackgroundCompiler::collect() {
    const std::shared_ptr<Entry> entry = std::exchange(awaited_, {});
    entry->isSettled = true;
    const auto [log, ptx, machineCode] = helper().compiled();
    entry->log = log;
    if (!machineCode.empty())
        entry->code = std::make_shared<const std::string>(machineCode);
}

std::shared_ptr<const std::string> BackgroundCompiler::codeIfReady(const std::string& text, Prepare prepare) {
    const std::scoped_lock lock(mutex_);
    const std::shared_ptr<Entry> entry = entryFor(text);
    if (entry->isSettled || hasGivenUp_)
        return entry->code;
    try {
        if (awaited_ && helper().hasAnswer())
            collect();
        if (entry->calls++ > 0 && !entry->isSettled && !awaited_ && helper().isReady()) {
            helper().startCompiling(prepare(text));
            awaited_ = entry;
        }
    } catch (const Error&) {
        hasGivenUp_ = true;
        helper_.reset();
        awaited_.reset();
    }
    return entry->code;
}

std::shared_ptr<const std::string> BackgroundCompiler::code(const std::string& text, Prepare prepare) {
    const std::scoped_lock lock(mutex_);
    const std::shared_ptr<Entry> entry = entryFor(text);
    try {
        if (awaited_)
            collect();
        if (!entry->isSettled) {
            helper().startCompiling(prepare(text));
            awaited_ = entry;
            collect();
        }
    } catch (const Error&) {
        helper_.reset();
        throw;
    }
    if (!entry->code)
        throw Error("its kernel does not compile: " + entry->log.substr(0, entry->log.find('\n')));
    return entry->code;
}

} // namespace texel::detail
