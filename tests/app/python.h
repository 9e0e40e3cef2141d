#pragma once

#include <QProcess>

/// The tests may run on another machine than the one that built them.
inline QString pythonWithNumPy() {
    for (const char* program : {TEXELVIEW_PYTHON, "python3"})
        if (QProcess::execute(program, {"-c", "import numpy"}) == 0)
            return program;
    return {};
}
