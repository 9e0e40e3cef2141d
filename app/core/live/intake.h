#pragma once

#include "io/live/live_request.h"

namespace texelview {

/// Reads one message, and holds all that are on their way to the memory budget. Bytes count as they arrive,
/// so a sender that only announces them takes no room from the others.
class Intake {
public:
    explicit Intake(io::ReadBytes source) : source_(std::move(source)) {}
    Intake(const Intake&) = delete;
    Intake& operator=(const Intake&) = delete;
    ~Intake();

    /// Throws for one that could never fit.
    static void checkLength(std::size_t bytes);
    void read(void* data, std::size_t bytes);

private:
    io::ReadBytes source_;
    std::size_t held_ = 0;
};

/// Throws if they are more than the budget.
void checkBudget(std::size_t bytes, std::size_t budget);

} // namespace texelview
