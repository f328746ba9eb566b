#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    printf("%d ", fopen("no such file", "r") == NULL);
    printf("%d\n", errno == ENOENT);

    FILE *file = tmpfile();
    for (int i = 0; i < 500; i++) fprintf(file, "line %d\n", i);
    printf("%ld\n", ftell(file));
    rewind(file);
    char text[16];
    printf("%s|", fgets(text, 4, file));
    printf("%s|", fgets(text, sizeof text, file));
    printf("%ld\n", ftell(file));

    // Writing after reading goes where the reader stands, not where its buffer ends.
    fseek(file, 0, SEEK_CUR);
    fputs("LINE", file);
    fseek(file, -4, SEEK_CUR);
    int first = fgetc(file);
    ungetc('l', file);
    printf("%c %ld ", first, ftell(file));
    printf("%s", fgets(text, sizeof text, file));

    int number, total = 0;
    while (fscanf(file, " line %d", &number) == 1) total += number;
    printf("%d %d %d\n", total, feof(file) != 0, ferror(file));
    fseek(file, -10, SEEK_END);
    printf("%d ", feof(file));
    printf("%zu\n", fread(text, 4, 4, file));
    printf("%d\n", fclose(file));

    char *line = NULL;
    size_t capacity = 0;
    scanf("%d", &number);
    printf("%d %d\n", number, getchar());
    for (long size; (size = getline(&line, &capacity, stdin)) > 0;) printf("%ld %.10s|\n", size, line);
    free(line);
    printf("%d\n", getchar());
    printf("%d\n", scanf("%d", &number));
}
