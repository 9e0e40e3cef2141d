#pragma once

#include <texel/engine.h>
#include <texel/error.h>

#include <QTest>

// For suites that run on both back ends: call addBackendRows() from initTestCase_data(), and start each
// test with FETCH_ENGINE().
namespace engines {

/// Null where CUDA does not work.
inline const texel::Engine* cuda() {
    static const auto engine = []() -> std::optional<texel::Engine> {
        try {
            return texel::Engine::cuda();
        } catch (const texel::DeviceError&) {
            return {};
        }
    }();
    return engine ? &*engine : nullptr;
}

inline void addBackendRows() {
    QTest::addColumn<bool>("onCuda");
    QTest::newRow("cpu") << false;
    QTest::newRow("cuda") << true;
}

} // namespace engines

#define FETCH_ENGINE()                                                                                       \
    QFETCH_GLOBAL(bool, onCuda);                                                                             \
    if (onCuda && !engines::cuda())                                                                          \
        QSKIP("needs a GPU that runs CUDA");                                                                 \
    const texel::Engine engine = onCuda ? *engines::cuda() : texel::Engine::cpu()
