/* Quicksort, merge sort and insertion sort on the same pseudo-random numbers. */
#include <stdio.h>

#define N 400000

int numbers[N], spare[N];

void shuffle(int count, unsigned seed) {
    for (int i = 0; i < count; i++) {
        seed = seed * 1103515245u + 12345u;
        numbers[i] = seed >> 8;
    }
}

void swap(int *a, int *b) {
    int kept = *a;
    *a = *b;
    *b = kept;
}

void quicksort(int a[], int low, int high) {
    if (low >= high) return;
    int pivot = a[high], split = low;
    for (int i = low; i < high; i++)
        if (a[i] < pivot) swap(&a[i], &a[split++]);
    swap(&a[split], &a[high]);
    quicksort(a, low, split - 1);
    quicksort(a, split + 1, high);
}

void merge_sort(int a[], int count) {
    if (count < 2) return;
    int half = count / 2, left = 0, right = half;
    merge_sort(a, half);
    merge_sort(a + half, count - half);
    for (int i = 0; i < count; i++)
        spare[i] = right == count || (left < half && a[left] <= a[right]) ? a[left++] : a[right++];
    for (int i = 0; i < count; i++) a[i] = spare[i];
}

void insertion_sort(int a[], int count) {
    for (int i = 1; i < count; i++) {
        int key = a[i], j = i - 1;
        while (j >= 0 && a[j] > key) {
            a[j + 1] = a[j];
            j--;
        }
        a[j + 1] = key;
    }
}

unsigned checksum(int count) {
    unsigned sum = 0;
    for (int i = 0; i < count; i++) sum = sum * 31 + numbers[i];
    return sum;
}

int main() {
    for (int round = 1; round <= 2; round++) {
        shuffle(N, round);
        quicksort(numbers, 0, N - 1);
        printf("%u\n", checksum(N));
        shuffle(N, round + 10);
        merge_sort(numbers, N);
        printf("%u\n", checksum(N));
        shuffle(N / 30, round + 20);
        insertion_sort(numbers, N / 30);
        printf("%u\n", checksum(N / 30));
    }
    return 0;
}
