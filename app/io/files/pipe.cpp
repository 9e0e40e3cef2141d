#include "io/files/pipe.h"

#include "base/path.h"
#include "io/support/owned.h"

#include <texel/error.h>

#include <cstdio>
#include <list>
#include <mutex>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

namespace texelview::io {
namespace {

struct Copy {
    std::string pipeIdentity;
    std::mutex draining;
    Owned<std::FILE, std::fclose> file;
    std::exception_ptr failure;
};

std::shared_ptr<Copy> copyFor(int pipe) {
    constexpr std::size_t mostCopies = 256;
    static std::mutex mutex;
    static std::list<std::shared_ptr<Copy>> copies;
    const std::string identity = identityOf("/proc/self/fd/" + std::to_string(pipe));
    const std::scoped_lock lock(mutex);
    if (const auto found = std::ranges::find(copies, identity, &Copy::pipeIdentity); found != copies.end())
        return *found;
    if (copies.size() == mostCopies)
        copies.pop_front();
    copies.push_back(std::make_shared<Copy>());
    copies.back()->pipeIdentity = identity;
    return copies.back();
}

[[noreturn]] void failToCopy() {
    throw texel::Error("the pipe cannot be copied to a temporary file: " +
                       std::generic_category().message(errno));
}

/// The pipe does not block, so that waiting for its writer can be cancelled.
Owned<std::FILE, std::fclose> drain(int pipe, const std::stop_token& stop, const PipeCheck& check) {
    constexpr std::size_t startLength = 256;
    Owned<std::FILE, std::fclose> file(std::tmpfile());
    if (!file)
        failToCopy();
    std::string start;
    std::string piece(1 << 16, 0);
    for (std::int64_t count = 0; !stop.stop_requested();) {
        pollfd watch{pipe, POLLIN};
        const auto got = read(pipe, piece.data(), piece.size());
        if (got > 0) {
            start.append(piece, 0, std::min<std::size_t>(got, startLength - start.size()));
            count += got;
            if (start.size() == startLength)
                check(start, count);
            if (std::fwrite(piece.data(), got, 1, file.get()) != 1 || std::fflush(file.get()) != 0)
                failToCopy();
        } else if (got < 0 && errno != EAGAIN && errno != EINTR) {
            failToCopy();
        } else if ((got == 0 && count > 0) || (poll(&watch, 1, 100) > 0 && (watch.revents & POLLIN) == 0)) {
            return file;
        }
    }
    throw texel::Cancelled();
}

} // namespace

int drainedCopyOf(int pipe, const std::stop_token& stop, const PipeCheck& check) {
    const std::shared_ptr<Copy> copy = copyFor(pipe);
    const std::scoped_lock lock(copy->draining);
    try {
        if (!copy->file && !copy->failure)
            copy->file = drain(pipe, stop, check);
    } catch (const texel::Cancelled&) {
        throw;
    } catch (const std::exception&) {
        copy->failure = std::current_exception();
    }
    if (copy->failure)
        std::rethrow_exception(copy->failure);
    return fcntl(fileno(copy->file.get()), F_DUPFD_CLOEXEC, 0);
}

} // namespace texelview::io
