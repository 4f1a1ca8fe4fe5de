// Usage: echo_server REQUESTS. Two threads serve loopback connections under epoll, and two clients
// each make that many requests over a few connections.
#include <arpa/inet.h>
#include <err.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PAIRS = 2, CONNECTIONS = 8, MESSAGE_SIZE = 200 };
static long requests;

static void check(int succeeded) {
    if (!succeeded)
        err(1, "echo");
}

static void *serve(void *listener) {
    int poller = epoll_create1(0);
    for (int i = 0; i < CONNECTIONS; i++) {
        struct epoll_event event = {EPOLLIN, {.fd = accept(*(int *)listener, nullptr, nullptr)}};
        check(epoll_ctl(poller, EPOLL_CTL_ADD, event.data.fd, &event) == 0);
    }
    for (int open = CONNECTIONS; open;) {
        struct epoll_event ready[CONNECTIONS];
        for (int i = epoll_wait(poller, ready, CONNECTIONS, -1); i-- > 0;) {
            char message[MESSAGE_SIZE];
            ssize_t size = recv(ready[i].data.fd, message, sizeof message, 0);
            check(size > 0 ? send(ready[i].data.fd, message, size, 0) == size
                           : open-- && close(ready[i].data.fd) == 0);
        }
    }
    return nullptr;
}

static void *request(void *listener) {
    struct sockaddr_in address;
    check(getsockname(*(int *)listener, (void *)&address, &(socklen_t){sizeof address}) == 0);
    int connections[CONNECTIONS];
    for (int i = 0; i < CONNECTIONS; i++) {
        connections[i] = socket(AF_INET, SOCK_STREAM, 0);
        check(connect(connections[i], (void *)&address, sizeof address) == 0);
    }
    char message[MESSAGE_SIZE] = "GET / HTTP/1.1\r\n";
    for (long round = 0; round < requests / CONNECTIONS; round++) {
        for (int i = 0; i < CONNECTIONS; i++)
            check(write(connections[i], message, sizeof message) == sizeof message);
        for (int i = 0; i < CONNECTIONS; i++)
            check(read(connections[i], message, sizeof message) == sizeof message);
    }
    for (int i = 0; i < CONNECTIONS; i++)
        close(connections[i]);
    return nullptr;
}

int main(int argc, char **argv) {
    requests = argc > 1 ? strtol(argv[1], nullptr, 10) : 0;
    int listeners[PAIRS];
    pthread_t threads[2 * PAIRS];
    for (size_t i = 0; i < PAIRS; i++) {
        struct sockaddr_in address = {AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
        listeners[i] = socket(AF_INET, SOCK_STREAM, 0);
        check(!bind(listeners[i], (void *)&address, sizeof address) &&
              !listen(listeners[i], CONNECTIONS));
        check(!pthread_create(&threads[2 * i], nullptr, serve, &listeners[i]));
        check(!pthread_create(&threads[2 * i + 1], nullptr, request, &listeners[i]));
    }
    for (int i = 0; i < 2 * PAIRS; i++)
        pthread_join(threads[i], nullptr);
}
