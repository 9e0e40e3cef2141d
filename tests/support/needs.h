#pragma once

#include <QStandardPaths>
#include <QTest>

/// Skips the test where something from outside is absent. CI installs all of it, so there the test fails.
#define NEED(isThere, what)                                                                                  \
    do {                                                                                                     \
        if (isThere)                                                                                         \
            break;                                                                                           \
        QVERIFY2(qEnvironmentVariableIsEmpty("CI"), "needs " what);                                          \
        QSKIP("needs " what);                                                                                \
    } while (false)

#define NEED_PROGRAM(name) NEED(!QStandardPaths::findExecutable(name).isEmpty(), "the program " name)
