#include "model/host/engine_host.h"

#include "base/messages.h"

namespace texelview {

using namespace texel;

EngineHost::EngineHost(BackendChoice choice, const CudaSource& cuda)
    : choice_(choice), mayUseCuda_(choice.kind != BackendKind::Cpu && cuda.mayWork),
      starting_(choice.kind != BackendKind::Cpu) {
    if (choice.kind != BackendKind::Cuda)
        engine_ = Engine::cpu();
    connect(&job_, &JobQueue::failed, this, [this](const std::exception_ptr& failure) {
        starting_ = false;
        whyNotCuda_ = messageOf(failure);
        // Having no NVIDIA card is no news. Having one that does not work is.
        if (choice_.kind == BackendKind::Cuda) {
            emit refused("--backend cuda: " + whyNotCuda_);
        } else if (mayUseCuda_) {
            emit notice(tr("Working on the CPU: %1").arg(whyNotCuda_));
        }
        emit changed();
    });
    if (!starting_)
        return;
    include({&job_});
    setWaiting(true);
    // From the event loop, so that the window is up first.
    QTimer::singleShot(0, this, [this, starter = cuda.start] {
        job_.start([this, starter, device = choice_.device](const JobContext& context) {
            context.deliver([this, started = starter(device)] {
                starting_ = false;
                engine_ = healthyCuda_ = started;
                emit changed();
            });
        });
        setWaiting(false);
    });
}

bool EngineHost::recoverFrom(const std::exception_ptr& failure) {
    if (!isA<DeviceError>(failure) || choice_.kind == BackendKind::Cuda)
        return false;
    // Several jobs may trip over one fault; the first has dealt with it.
    if (!whyNotCuda_.isEmpty())
        return true;
    whyNotCuda_ = messageOf(failure);
    if (!isA<DeviceOutOfMemory>(failure))
        healthyCuda_.reset();
    engine_ = Engine::cpu();
    emit notice(tr("Carrying on on the CPU: %1").arg(whyNotCuda_));
    emit changed();
    return true;
}

void EngineHost::retryCuda() {
    if (!healthyCuda_ || whyNotCuda_.isEmpty())
        return;
    whyNotCuda_.clear();
    engine_ = healthyCuda_;
    emit changed();
}

} // namespace texelview
