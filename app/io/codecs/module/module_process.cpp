#include "io/codecs/module/module_process.h"
#include "base/installation.h"

#include "io/support/failure.h"
#include "module/protocol.h"

#include <texel/memory.h>

#include <QScopeGuard>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace texelview::io {
namespace {

[[noreturn]] void refuseWithoutModule(const char* title) {
    if (isPortableRelease())
        throw texel::Error(std::string("this is a ") + title +
                           " file, which needs the OpenImageIO module; only the Debian packages and a build "
                           "from source have it");
    const bool isBuildTree = exists(installedPrefix() / "build.ninja");
    const std::string command = isBuildTree
                                    ? (installedPrefix().parent_path() / "scripts/add-module").string()
                                    : "sudo apt install ./texelview-oiio_*.deb";
    throw texel::Error(std::string("this is a ") + title +
                       " file, which needs the OpenImageIO module; add it with: " + command);
}

} // namespace

ModuleProcess::ModuleProcess(const char* plugin, const char* title, const InputFile& source) : title_(title) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw std::system_error(errno, std::generic_category());
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const auto release = qScopeGuard([&] {
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
    });
    // The file goes by way of standard output, as its descriptor may be the one that the socket needs.
    posix_spawn_file_actions_adddup2(&actions, source.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], module::socketDescriptor);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, module::fileDescriptor);
    for (const int quiet : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        posix_spawn_file_actions_addopen(&actions, quiet, "/dev/null", O_RDWR, 0);

    const bool isOptional = std::string_view(plugin) != "fits";
    std::array<std::string, 3> words{installedPrefix() / "lib/texelview" /
                                         (isOptional ? "texelview-oiio" : "texelview-fits"),
                                     plugin, std::to_string(texel::availableMemory())};
    std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data()};
    if (const int failure =
            posix_spawn(&process_, arguments[0], &actions, nullptr, arguments.data(), environ)) {
        close(ends[0]);
        if (failure == ENOENT && isOptional)
            refuseWithoutModule(title);
        throw std::system_error(failure, std::generic_category(), words[0] + " cannot start");
    }
    socket_ = ends[0];
}

ModuleProcess::~ModuleProcess() {
    close(socket_);
    if (process_ > 0 && kill(process_, SIGKILL) == 0)
        waitpid(process_, nullptr, 0);
}

void ModuleProcess::read(void* data, std::size_t count) {
    for (std::size_t done = 0; done < count;) {
        if (stop_.stop_requested())
            throw texel::Cancelled();
        if (pollfd watch{socket_, POLLIN}; poll(&watch, 1, 100) <= 0)
            continue;
        const auto got = recv(socket_, static_cast<char*>(data) + done, count - done, 0);
        if (got <= 0)
            explainEnd();
        done += got;
    }
}

void ModuleProcess::explainEnd() {
    constexpr int cannotLoad = 127;
    int status = 0;
    if (process_ > 0)
        waitpid(std::exchange(process_, -1), &status, 0);
    if (WIFEXITED(status) && WEXITSTATUS(status) == cannotLoad && texel::addressSpaceIsCapped())
        throw texel::OutOfMemory("not enough memory to load the OpenImageIO module");
    if (WIFEXITED(status) && WEXITSTATUS(status) == cannotLoad)
        refuseWithoutModule(title_);
    throw Damaged("its decoder gave up");
}

std::pair<QByteArray, QByteArray> ModuleProcess::nextMessage() {
    std::uint32_t size = 0;
    read(&size, sizeof size);
    if (size > module::longestMessage)
        throw Damaged("its metadata is absurdly large");
    QByteArray message(size, Qt::Uninitialized);
    read(message.data(), size);
    const QByteArray key = message.left(message.indexOf(' ')), value = message.mid(key.size() + 1);
    if (key == "memory")
        throw std::bad_alloc();
    if (key == "unsupported")
        throw unsupported(value.toStdString());
    if (key == "damage")
        throw Damaged(value.toStdString());
    return {key, value};
}

void ModuleProcess::ask(std::int32_t request, std::stop_token stop) {
    stop_ = std::move(stop);
    send(socket_, &request, sizeof request, MSG_NOSIGNAL);
}

} // namespace texelview::io
