#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/terminal.h"
#include "io/messages.h"
#include "window_command.h"

#include <texel/memory.h>

#include <malloc.h>

#include <csignal>

namespace {

using namespace texelview::cli;

int run(const Arguments& arguments) {
    if (arguments.help || arguments.version) {
        print(arguments.help ? helpText() : QString("texelview " TEXELVIEW_VERSION "\n"));
        return exitDone;
    }
    checkSideOutputs(arguments);
    switch (arguments.command) {
    case Command::Process: return runProcess(arguments);
    case Command::Compare: return runCompare(arguments);
    case Command::Info: return runInfo(arguments);
    case Command::Window: break;
    }
    return texelview::runWindow(arguments);
}

} // namespace

int main(int argc, char** argv) {
    // Past a limit on file size, a write should fail with a message, not end the program.
    std::signal(SIGXFSZ, SIG_IGN);
    // The C library would reserve 64 MB for each thread, which on many cores uses up a cap.
    if (texel::addressSpaceIsCapped())
        mallopt(M_ARENA_MAX, 1);
    try {
        const QStringList words(argv + 1, argv + argc);
        for (int i = 0; i < words.size(); ++i)
            if (words[i].toUtf8() != argv[i + 1])
                texelview::io::refuse(words[i] + ": cannot be used");
        return run(parseArguments(words));
    } catch (const std::exception&) {
        complain(texelview::io::messageOf(std::current_exception()));
        return exitError;
    }
}
