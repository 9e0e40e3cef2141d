#pragma once

#include <QTest>

/// Declares `samples`, the folder of public test files with a slash at its end, or skips the test.
#define FETCH_SAMPLES()                                                                                      \
    if (qEnvironmentVariableIsEmpty("TEXELVIEW_SAMPLES"))                                                    \
        QSKIP("needs the public sample files in TEXELVIEW_SAMPLES");                                         \
    const QString samples = qEnvironmentVariable("TEXELVIEW_SAMPLES") + '/'
