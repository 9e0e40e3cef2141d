#include "core/live/intake.h"
#include "base/messages.h"
#include <atomic>
#include <texel/memory.h>

namespace texelview {
namespace {

std::atomic<std::size_t> heldByAll = 0;

} // namespace

void checkBudget(std::size_t bytes, std::size_t budget) {
    if (bytes > budget)
        refuse(QString("that would take %1 MB, and the memory budget is %2 MB")
                   .arg(bytes >> 20)
                   .arg(budget >> 20));
}

Intake::~Intake() {
    heldByAll -= held_;
}

void Intake::checkLength(std::size_t bytes) {
    checkBudget(bytes, texel::hostBudget().limit());
}

void Intake::read(void* data, std::size_t bytes) {
    constexpr std::size_t mostAtOnce = 4 << 20;
    for (std::size_t done = 0; done < bytes; done += mostAtOnce) {
        const std::size_t piece = std::min(mostAtOnce, bytes - done);
        held_ += piece;
        checkLength(heldByAll += piece);
        source_(static_cast<std::byte*>(data) + done, piece);
    }
}

} // namespace texelview
