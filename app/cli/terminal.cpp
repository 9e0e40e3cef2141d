#include "cli/terminal.h"

#include "base/messages.h"
#include "io/support/failure.h"

#include <QJsonDocument>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <thread>

#include <unistd.h>

namespace texelview::cli {
namespace {

void toStandardError(const QString& text) {
    const QByteArray bytes = text.toUtf8();
    [[maybe_unused]] const auto written = write(STDERR_FILENO, bytes.data(), bytes.size());
}

const QString clearLine = "\r\x1b[K";

} // namespace

void print(const QString& text) {
    if (std::fputs(text.toUtf8().data(), stdout) < 0 || std::fflush(stdout) != 0)
        refuse(QString("standard output: ") + std::strerror(errno));
}

void print(const QJsonObject& object) {
    print(QString::fromUtf8(QJsonDocument(object).toJson()));
}

void printTable(const QList<std::pair<QString, QString>>& rows) {
    qsizetype width = 0;
    for (const auto& [name, value] : rows)
        width = std::max(width, name.size());
    for (const auto& [name, value] : rows)
        print(printable(name.leftJustified(width + 2) + value) + '\n');
}

void complain(const QString& message) {
    const char* advice =
        message.endsWith(io::AlreadyExists::cause) ? "; use --overwrite or --skip-existing" : "";
    toStandardError((isInteractive() ? clearLine : "") + "texelview: " + printable(message) + advice + '\n');
}

QString printable(QString text) {
    for (QChar& character : text)
        if (character.category() == QChar::Other_Control)
            character = '?';
    return text;
}

bool isInteractive() {
    return isatty(STDERR_FILENO) != 0;
}

void showProgress(const BatchProgress& progress) {
    if (!isInteractive() || progress.total < 2)
        return;
    constexpr int width = 30;
    QString line = QString("[%1] %2/%3")
                       .arg(QString(std::int64_t{width} * progress.done / progress.total, '#'), -width)
                       .arg(progress.done)
                       .arg(progress.total);
    if (progress.secondsLeft)
        line += QString(", %1 left").arg(durationText(*progress.secondsLeft));
    toStandardError(clearLine + (progress.done < progress.total ? line : ""));
}

std::stop_token stopOnInterrupt() {
    sigset_t interrupts;
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &interrupts, nullptr);
    const std::stop_source source;
    std::thread waiter([interrupts, source] {
        int received = 0;
        sigwait(&interrupts, &received);
        source.request_stop();
        sigwait(&interrupts, &received);
        _exit(128 + received);
    });
    // A thread that is older than the mask may get the signal, and hands it on.
    static const pthread_t waiting = waiter.native_handle();
    for (const int interrupt : {SIGINT, SIGTERM})
        std::signal(interrupt, [](int received) { pthread_kill(waiting, received); });
    waiter.detach();
    return source.get_token();
}

} // namespace texelview::cli
