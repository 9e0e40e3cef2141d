#pragma once

#include "cli/arguments.h"

namespace texelview::cli {

/// A set of commands.
constexpr unsigned in(Command command) {
    return 1U << unsigned(command);
}

struct Option {
    const char* name;
    /// Null for a flag that stands alone.
    const char* argument;
    unsigned commands;
    const char* help;
    void (*apply)(Arguments& arguments, const QString& value);
};

struct OptionGroup {
    const char* title;
    std::vector<Option> options;
};

/// The commands that take steps.
constexpr unsigned withSteps =
    in(Command::Window) | in(Command::Process) | in(Command::Compare) | in(Command::Figure);

constexpr std::array<std::string_view, 2> channelChoiceNames{"keep", "rgb"};

/// Every option but the steps, which describe themselves.
const std::vector<OptionGroup>& optionGroups();

} // namespace texelview::cli
