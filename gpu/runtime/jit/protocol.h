#pragma once

#include "texel/user_kernel.h"

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace texel::jit {

// What passes between the engine and its helper, which are of one build. A message is a list of fields.
//
//   The helper starts with    a failure, which is empty if all is well
//   "compile", the file's name, its text, the number of options, those, and each header's name and text
//       is answered by        the log, the PTX and the machine code, which is empty after an error
//   "assemble", PTX and the threads in a block
//       is answered in the same way, by the driver
//   "run", the machine code with checks and without, a Launch and, unless they lie on the GPU, the pixels
//       is answered by        an empty message as each starts;
//                             then an Outcome, a failure, what it printed, and any pixels

using Message = std::vector<std::string>;

struct Launch {
    Size size;
    Size block;
    int sharedBytes;
    std::array<float, 4> p;
    bool hasTransparentEdge;
    bool isData;
    bool hasAlpha;
    /// It leaves no trace, so it can be timed again.
    bool mayRepeat;
    /// A cudaIpcMemHandle_t of rows of float4 that hold the source, and then the result.
    std::optional<std::array<char, 64>> onDevice;
};

/// Between a kernel's checks and its helper, in the host's memory. SIGUSR1 sets `stop`.
struct alignas(8) Alarms {
    std::uint32_t finding;
    std::uint32_t stop;
};

struct CheckSettings {
    volatile Alarms* alarms;
    std::uint32_t rowBytes;
    std::uint32_t height;
};

struct Outcome {
    enum class Kind { Done, NoRoom, Refused, Caught, Stopped, Faulted } kind;
    /// By the checks.
    std::uint32_t finding;
    KernelReport::Run run;
};

template <typename Plain>
std::string_view fieldOf(const Plain& value) {
    static_assert(std::is_trivially_copyable_v<Plain>);
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <typename Plain>
Plain valueOf(const std::string& field) {
    Plain value{};
    field.copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}

/// `send` and `receive` move all the bytes of a span.
void writeMessage(const std::vector<std::string_view>& fields, const auto& send) {
    std::vector<std::uint64_t> sizes{fields.size()};
    for (const std::string_view field : fields)
        sizes.push_back(field.size());
    send(std::as_bytes(std::span(sizes)));
    for (const std::string_view field : fields)
        send(std::as_bytes(std::span(field)));
}

Message readMessage(const auto& receive) {
    std::uint64_t count = 0;
    receive(std::as_writable_bytes(std::span(&count, 1)));
    std::vector<std::uint64_t> sizes(count);
    receive(std::as_writable_bytes(std::span(sizes)));
    Message message;
    for (const std::uint64_t size : sizes)
        receive(std::as_writable_bytes(std::span(message.emplace_back(size, '\0'))));
    return message;
}

} // namespace texel::jit
