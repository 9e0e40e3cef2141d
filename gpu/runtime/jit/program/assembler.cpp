#include "runtime/jit/program/assembler.h"
#include <algorithm>

#include "runtime/jit/module.h"

namespace texel::jit {

namespace {

/// A driver refuses PTX that calls itself newer than it is, though a kernel seldom uses anything new.
void claimDriversVersion(std::string& ptx) {
    int release = 0;
    cudaDriverGetVersion(&release);
    // CUDA 12.0 has PTX 8.0, and 12.6 brought no version of its own.
    const std::pair known{release / 1000 - 4,
                          release % 1000 / 10 - int(release / 1000 == 12 && release >= 12060)};
    const std::size_t start = ptx.find(".version ") + 9;
    const std::size_t end = ptx.find('\n', start);
    const std::string claimed = ptx.substr(start, end - start);
    if (known < std::pair{std::stoi(claimed), std::stoi(claimed.substr(claimed.find('.') + 1))})
        ptx.replace(start, end - start, std::to_string(known.first) + '.' + std::to_string(known.second));
}

} // namespace

Message assemble(std::string ptx, int threadsInBlock) {
    claimDriversVersion(ptx);
    std::array<char, 4096> log{};
    // The checks must not take so many registers that a block no longer fits.
    const int registers = std::min(255, 65536 / ((threadsInBlock + 127) / 128 * 128) / 8 * 8);
    std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_MAX_REGISTERS};
    std::array values{std::uintptr_t(log.data()), log.size() - 1, std::uintptr_t(registers)};
    CUlinkState link = nullptr;
    if (driver()("cuLinkCreate_v2", unsigned(options.size()), options.data(), values.data(), &link) != 0)
        return {"it has no compiler for PTX", "", ""};
    char* code = nullptr;
    std::size_t size = 0;
    const bool isDone = driver()("cuLinkAddData_v2", link, CU_JIT_INPUT_PTX, ptx.data(), ptx.size() + 1,
                                 "kernel", 0U, nullptr, nullptr) == 0 &&
                        driver()("cuLinkComplete", link, &code, &size) == 0;
    const Message answer{log.data(), "", isDone ? std::string(code, size) : ""};
    driver()("cuLinkDestroy", link);
    return answer;
}

} // namespace texel::jit
