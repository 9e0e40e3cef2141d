#pragma once

#include "core/batch/batch.h"

namespace texelview::cli {

/// Throws if standard output cannot take it.
void print(const QString& text);
void print(const QJsonObject& object);
/// Two columns, the second aligned.
void printTable(const QList<std::pair<QString, QString>>& rows);

/// One line on standard error.
void complain(const QString& message);

/// With control characters replaced, so that a file's name cannot move the cursor or start a line.
QString printable(QString text);

bool isInteractive();
/// Draws a bar on a terminal, and nothing elsewhere. It clears itself when all is done.
void showProgress(const BatchProgress& progress);

/// Asks to stop at the first Ctrl+C or SIGTERM; a second one ends the program at once.
std::stop_token stopOnInterrupt();

} // namespace texelview::cli
