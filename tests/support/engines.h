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

/// Skips the test where `works` is false; or fails it, where TEXELVIEW_REQUIRE_GPU says that there is a GPU.
#define NEED_GPU(works)                                                                                      \
    do {                                                                                                     \
        if (works)                                                                                           \
            break;                                                                                           \
        QVERIFY2(qEnvironmentVariableIsEmpty("TEXELVIEW_REQUIRE_GPU"), "the GPU is required: " #works);      \
        QSKIP("needs a GPU: " #works);                                                                       \
    } while (false)

#define FETCH_ENGINE()                                                                                       \
    QFETCH_GLOBAL(bool, onCuda);                                                                             \
    NEED_GPU(!onCuda || engines::cuda());                                                                    \
    const texel::Engine engine = onCuda ? *engines::cuda() : texel::Engine::cpu()
