#pragma once

#include "app/driver.h"
#include "support/engines.h"

// For suites that drive the window on each back end and display path: call addDisplayRows() from
// initTestCase_data(), and start each test with START_WINDOW().

inline void addDisplayRows() {
    using texelview::BackendKind;
    using texelview::DisplayPath;
    QTest::addColumn<BackendKind>("backend");
    QTest::addColumn<DisplayPath>("display");
    QTest::newRow("cpu") << BackendKind::Cpu << DisplayPath::Raster;
    QTest::newRow("cpu through OpenGL") << BackendKind::Cpu << DisplayPath::OpenGl;
    QTest::newRow("cuda with interop") << BackendKind::Cuda << DisplayPath::Interop;
    QTest::newRow("cuda through the host") << BackendKind::Cuda << DisplayPath::OpenGl;
}

/// Declares `user`, at a window on this row's back end and display path, and `files`.
#define START_WINDOW()                                                                                       \
    QFETCH_GLOBAL(BackendKind, backend);                                                                     \
    QFETCH_GLOBAL(DisplayPath, display);                                                                     \
    NEED_GPU(backend != BackendKind::Cuda || engines::cuda());                                               \
    NEED_GPU(display != DisplayPath::Interop || nvidiaDrawsWindows());                                       \
    const Files files;                                                                                       \
    Driver user({.settings = {.backend = {backend}}, .display = display})

inline void type(QWidget* box, const QString& text) {
    box->setFocus();
    QTest::keySequence(box, QKeySequence::SelectAll);
    QTest::keyClicks(box, text);
    QTest::keyClick(box, Qt::Key_Return);
}
