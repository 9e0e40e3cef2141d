#include "base/installation.h"
#include "base/messages.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "window_command.h"
#include <texel/user_kernel.h>

#include <QCoreApplication>

#include <malloc.h>
#include <pthread.h>

#include <csignal>

namespace {

using namespace texelview::cli;

int run(const Arguments& arguments) {
    if (arguments.help || arguments.version) {
        print(arguments.help ? helpText() : QString("texelview " TEXELVIEW_VERSION "\n"));
        return exitDone;
    }
    const texelview::BackendChoice& backend = arguments.settings.backend;
    texel::setKernelSettings(
        {.deviceForCpu =
             backend.kind == texelview::BackendKind::Cpu ? std::nullopt : std::optional(backend.device),
         .isInteractive = arguments.command == Command::Window && arguments.screenshot.isEmpty()});
    switch (arguments.command) {
    case Command::Process: return runProcess(arguments);
    case Command::Compare: return runCompare(arguments);
    case Command::Info: return runInfo(arguments);
    case Command::Figure: return runFigure(arguments);
    case Command::Window: break;
    }
    return texelview::runWindow(arguments);
}

/// A cap counts what is only reserved: by default 64 MB of heap and 8 MB of stack for each thread, and a heap
/// that cannot shrink past one block in use.
void reserveSparingly() {
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 2 << 20);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

/// A release brings its own Qt, which another's plugins would crash, and a font for systems that have none.
void useBundledFiles() {
    if (!texelview::isPortableRelease())
        return;
    unsetenv("QT_PLUGIN_PATH");
    QCoreApplication::setLibraryPaths({QString::fromStdString(texelview::installedPrefix() / "lib/plugins")});
    unsetenv("QT_QPA_PLATFORM_PLUGIN_PATH");
    setenv("FONTCONFIG_FILE", (texelview::installedPrefix() / "share/texelview/fonts/fonts.conf").c_str(), 0);
}

} // namespace

int main(int argc, char** argv) {
    // Past a limit on file size, a write should fail with a message, not end the program.
    std::signal(SIGXFSZ, SIG_IGN);
    if (texel::addressSpaceIsCapped())
        reserveSparingly();
    try {
        useBundledFiles();
        // A command comes back to nothing but its steps' images, which are read while the words are parsed.
        texel::MemoryBudget& budget = texel::hostBudget();
        const std::size_t windowLimit = budget.limit();
        if (argc == 2 && std::string_view(argv[1]) == "--cells")
            return texelview::runCells();
        budget.setLimit(std::min<std::size_t>(windowLimit, 256 << 20));
        if (argc == 4 && std::string_view(argv[1]) == "--step-contents")
            return runStepContents(argv[2], argv[3]);
        QStringList words;
        for (const char* word : std::span(argv + 1, argv + argc))
            words << texelview::losslessText(word);
        const Arguments arguments = parseArguments(words);
        if (arguments.command == Command::Window)
            budget.setLimit(windowLimit);
        return run(arguments);
    } catch (const std::exception&) {
        complain(texelview::messageOf(std::current_exception()));
        return exitError;
    }
}
