#pragma once

#include "io/files/input_file.h"

#include <sys/types.h>

namespace texelview::io {

/// One run of the module on one file; see module/protocol.h. It is a process of its own, as its libraries
/// take a third of a second to load, and may print, hang or crash on a damaged file.
class ModuleProcess {
public:
    /// `title` names the format in messages.
    ModuleProcess(const char* plugin, const char* title, const InputFile& source);
    ModuleProcess(const ModuleProcess&) = delete;
    ModuleProcess& operator=(const ModuleProcess&) = delete;
    ~ModuleProcess();

    /// A key and its value. Throws what the module reports.
    std::pair<QByteArray, QByteArray> nextMessage();
    /// `stop` holds for the answer.
    void ask(std::int32_t request, std::stop_token stop);
    void read(void* data, std::size_t count);

private:
    [[noreturn]] void explainEnd();

    const char* title_;
    std::stop_token stop_;
    pid_t process_ = -1;
    int socket_ = -1;
};

} // namespace texelview::io
