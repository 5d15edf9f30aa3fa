struct list {
  int length, *items;
};

void clear(struct list *list) {
  int length = list->length;

  for (int i = 0; i < length; i++)
    list->items[i] = 0;
}
